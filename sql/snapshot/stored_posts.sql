-- One row per stored post, with one pseudonym for its author. Key: post_key.
with linked_handles as (
    -- A handle that two accounts have held cannot say which of them wrote a post.
    select author_handle_hash, any_value(author_id_hash) as author_id_hash
    from author_links
    group by author_handle_hash
    having count(distinct author_id_hash) = 1
)

select
    posts.* exclude (author_id_hash, author_handle_hash),
    coalesce(posts.author_id_hash, linked_handles.author_id_hash, posts.author_handle_hash) as author,
    hash(posts.text) as text_key,
    hash(
        [longitude, latitude, place_longitude, place_latitude]::varchar
        || [place, place_type, place_country, user_location]::varchar
    ) as location_key
from posts
left join linked_handles using (author_handle_hash)
