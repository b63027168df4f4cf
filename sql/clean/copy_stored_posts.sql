-- Brings workbench.stored_posts up to date with the warehouse, writing only the rows that changed.
-- One row per stored post that is not hidden, with one pseudonym for its author. Key: post_key.
create temp view current_posts as
with linked_handles as (
    -- A handle that two accounts have held cannot say which of them wrote a post.
    select author_handle_hash, any_value(author_id_hash) as author_id_hash
    from author_links
    group by author_handle_hash
    having count(distinct author_id_hash) = 1
),

keyed as (
    select
        posts.* exclude (author_id_hash, author_handle_hash, retweeted_id_hash, retweeted_handle_hash),
        coalesce(posts.author_id_hash, linked_handles.author_id_hash, posts.author_handle_hash) as author,
        hash(posts.text) as text_key,
        hash(
            longitude, latitude, place_longitude, place_latitude, place, place_type, place_country, user_location
        ) as location_key
    from posts
    anti join hidden_posts using (post_key)
    left join linked_handles using (author_handle_hash)
)

select *, hash(*columns(* exclude (text))) as row_key
from keyed;

create temp table current_keys as select post_key, row_key from current_posts;

create table if not exists workbench.stored_posts as from current_posts limit 0;

delete from workbench.stored_posts as stored
where not exists (from current_keys where post_key = stored.post_key and row_key = stored.row_key);

insert into workbench.stored_posts
from current_posts
where post_key not in (select post_key from workbench.stored_posts);
