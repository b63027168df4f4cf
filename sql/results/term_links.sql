-- One row per pair of common terms that are close in the LSA space. Key: (term, other).
create table results.term_links as
select one.term, another.term as other, similarity, least(one.authors, another.authors) as authors
from term_links
join numbered_terms as one using (term_id)
join numbered_terms as another on another.term_id = other_id
order by similarity desc, one.term, other;

comment on table results.term_links is 'One row per pair of common terms that are close in the LSA space.';
comment on column results.term_links.term is 'A word, a #hashtag or a joined_phrase.';
comment on column results.term_links.other is 'The later of the two in alphabetical order.';
comment on column results.term_links.similarity is 'Their cosine, from 0.5 to 1.';
comment on column results.term_links.authors is 'Authors who use the rarer of the two, in the whole corpus.';
