-- One row per city, month and rising term that many of the cell's authors use.
-- The month before is null where only a few used it.
select
    city, month, rank, kind, term, authors, share,
    if(previous_authors >= min_term_authors(), previous_authors, null) as previous_authors,
    if(previous_authors >= min_term_authors(), previous_share, null) as previous_share
from city_rising_terms
where authors >= min_term_authors()
