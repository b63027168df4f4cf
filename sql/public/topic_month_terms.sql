-- One row per topic, month and term that many authors use.
select topic_id, month, rank, term, weight
from topic_month_terms
where authors >= min_term_authors()
