-- One row for each of the 15 commonest terms of each kind. Key: (kind, term).
select kind, term, posts
from corpus_terms
qualify row_number() over (partition by kind order by rank) <= 15
order by kind, rank
