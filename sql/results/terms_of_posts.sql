-- One row per analysed post that has terms. Key: post_id.
create table results.terms_of_posts as
select post_id, term_ids
from post_terms
join analysed_posts using (position)
join named_posts using (post_key)
where len(term_ids) > 0
order by position;

comment on table results.terms_of_posts is 'One row per analysed post that has terms. Private: it holds what people wrote.';
comment on column results.terms_of_posts.post_id is 'As in posts.';
comment on column results.terms_of_posts.term_ids is 'Its terms as numbered in term_vectors, once for each use.';
