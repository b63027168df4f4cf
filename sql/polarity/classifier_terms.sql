-- One row per class and each of its 30 most telling terms among those that many authors use. Key: (class, rank).
with strongest as (
    select term, stem, class, strength
    from term_strengths
    where strength > 0 and not regexp_matches(term, '^[\d@.,!?…]+$')
    qualify row_number() over (partition by class order by strength desc, term) <= 300
),

uses as (
    select voice, unnest(tokens) as spelling_id
    from analysed_posts
    join clean_texts using (post_key)
),

usage as (
    select term, count(distinct voice) as authors
    from uses
    join (select spelling_id, spelling as term from spellings semi join strongest on spelling = term) using (spelling_id)
    group by term
),

commonest_forms as (
    select term, class, strength, authors
    from strongest
    join usage using (term)
    where authors >= $min_authors
    qualify row_number() over (partition by class, stem order by authors desc, term) = 1
)

select
    $learned_from as learned_from,
    class,
    (row_number() over (partition by class order by strength desc, term))::integer as rank,
    term,
    strength,
    authors
from commonest_forms
qualify rank <= 30
