-- One row per topic and each of up to 8 months, spread from its first to its last, with its heaviest terms then.
with worded as (
    select
        topic_id,
        month,
        list(term order by rank)[:8] as terms,
        row_number() over (partition by topic_id order by month) - 1 as place,
        count(*) over (partition by topic_id) - 1 as last_place
    from topic_month_terms
    group by topic_id, month
),

spread as (
    select topic_id, month, terms
    from worded
    qualify row_number() over (partition by topic_id, 7 * place // greatest(1, last_place) order by month) = 1
)

select topic_id, month, terms, lag(terms, 1, terms) over (partition by topic_id order by month) as earlier_terms
from spread
order by topic_id, month
