-- One row per each of the corpus's 5,000 commonest terms of each kind. Key: (kind, term).
create table results.corpus_terms as
select kind, row_number() over (partition by kind order by posts desc, term) as rank, term, posts, authors
from corpus_terms
qualify rank <= 5000
order by kind, rank;

comment on table results.corpus_terms is 'One row per each of the corpus''s 5,000 commonest terms of each kind.';
comment on column results.corpus_terms.kind is 'word, bigram, hashtag or mention.';
comment on column results.corpus_terms.rank is '1 is the commonest of its kind.';
comment on column results.corpus_terms.term is 'As people most often write it.';
comment on column results.corpus_terms.posts is 'Posts that use it.';
comment on column results.corpus_terms.authors is 'Their distinct authors.';
