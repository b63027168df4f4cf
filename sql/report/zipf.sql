-- One row per word, thinned to even steps on a logarithmic axis. Key: rank.
select rank, term, posts
from corpus_terms
where kind = 'word'
qualify row_number() over (partition by floor(60 * log10(rank)) order by rank) = 1
order by rank
