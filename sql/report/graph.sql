-- One row per term of the graph, with the terms that it has a line to. Key: node, which counts from 0.
with prominence as (
    select term, max(weight * share) as weight
    from topic_terms
    join topics using (topic_id)
    group by term
),

ends as (
    select term, other, similarity from term_links
    union all
    select other, term, similarity from term_links
),

nearest as (
    -- Two lines a term at most, or a single tight group would use them all.
    select least(ends.term, other) as one, greatest(ends.term, other) as another, least(a.weight, b.weight) as weight
    from ends
    join prominence as a on a.term = ends.term
    join prominence as b on b.term = other
    qualify row_number() over (partition by ends.term order by b.weight * similarity desc, other) <= 2
),

links as (
    select distinct one, another, weight from nearest order by weight desc, one, another limit 45
),

nodes as (
    select row_number() over (order by weight desc, term) - 1 as node, term
    from prominence
    where term in (select one from links union select another from links)
)

select
    nodes.node,
    if(nodes.term like '#%', nodes.term, replace(nodes.term, '_', ' ')) as term,
    coalesce(list(far.node order by far.node) filter (far.node is not null), []) as neighbours
from nodes
left join links on one = nodes.term
left join nodes as far on far.term = another
group by nodes.node, nodes.term
order by nodes.node
