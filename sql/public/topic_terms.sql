-- One row per topic and term that many authors use.
select topic_id, rank, term, weight
from topic_terms
where authors >= min_term_authors()
