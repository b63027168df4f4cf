-- One row per NMF topic or LSA dimension and each of its 30 heaviest terms. Key: (method, component, rank).
create table results.method_terms as
select method, component, rank, term, weight, authors
from method_terms
join numbered_terms using (term_id)
order by method, component, rank;

comment on table results.method_terms is 'One row per NMF topic or LSA dimension and each of its 30 heaviest terms.';
comment on column results.method_terms.method is 'nmf or lsa.';
comment on column results.method_terms.component is '1 is the strongest. It is no topic_id, and changes from run to run.';
comment on column results.method_terms.rank is '1 is the heaviest.';
comment on column results.method_terms.term is 'A word, a #hashtag or a joined_phrase.';
comment on column results.method_terms.weight is 'In NMF, its share of the topic''s weight. In LSA, its coordinate.';
comment on column results.method_terms.authors is 'Authors who use it, in the whole corpus.';
