-- One row per city, month and term that many of the cell's authors use. Never a mention.
select city, month, kind, term, posts, authors
from city_month_terms
where kind <> 'mention' and authors >= min_term_authors()
