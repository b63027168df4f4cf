-- One row per topic, described only by terms that many authors use.
with wording as (
    select topic_id, array_to_string(list(term order by rank)[:10], ', ') as top_terms
    from topic_terms
    where authors >= min_term_authors()
    group by topic_id
)

select topic_id, label, wording.top_terms, share, npmi, stability
from topics
left join wording using (topic_id)
order by topic_id
