-- One row for each of the 20 most mentioned accounts.
select term, posts
from corpus_terms
where kind = 'mention' and rank <= 20
order by rank
