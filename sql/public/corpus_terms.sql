-- One row per term that many authors use. Never a mention.
select kind, rank, term, posts, authors
from corpus_terms
where kind <> 'mention' and authors >= min_term_authors()
