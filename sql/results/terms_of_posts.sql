-- One row per analysed post that has terms. Key: post_id. Its name sorts after posts, which it reads.
create table results.terms_of_posts as
with wordings as (
    -- A post's terms follow from its text alone.
    select hash(text) as wording, min(position) as position from analysed_texts group by wording
)

select post_id, term_ids
from results.posts
join wordings on wording = hash(text)
join post_terms using (position)
where status = 'analysed' and len(term_ids) > 0
order by post_id;

comment on table results.terms_of_posts is 'One row per analysed post that has terms. Private: it holds what people wrote.';
comment on column results.terms_of_posts.post_id is 'As in posts.';
comment on column results.terms_of_posts.term_ids is 'Its terms as numbered in term_vectors, once for each use.';
