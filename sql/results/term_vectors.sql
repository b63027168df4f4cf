-- One row per term of the topic model, with its place in the LSA space. Key: term_id.
create table results.term_vectors as
select term_id, term, authors, idf, vector
from term_vectors
join numbered_terms using (term_id)
order by term_id;

comment on table results.term_vectors is 'One row per term of the topic model, with its place in the LSA space.';
comment on column results.term_vectors.term_id is 'Counts from 0. It changes from run to run.';
comment on column results.term_vectors.term is 'A word, a #hashtag or a joined_phrase.';
comment on column results.term_vectors.authors is 'Authors who use it, in the whole corpus.';
comment on column results.term_vectors.idf is 'Its inverse document frequency.';
comment on column results.term_vectors.vector is 'Its coordinates, each scaled by the dimension''s singular value.';
