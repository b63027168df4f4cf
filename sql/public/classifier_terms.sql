-- One row per class and telling term that many authors use.
select class, rank, term, strength
from classifier_terms
where authors >= min_term_authors()
