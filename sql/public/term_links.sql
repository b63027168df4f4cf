-- One row per pair of close terms that many authors use.
select term, other, similarity
from term_links
where authors >= min_term_authors()
