-- One row per post that counts. Key: position, which follows from the posts' content alone.
with numbered as (
    select post_key, month, city, voice, (row_number() over (order by post_key) - 1)::integer as position
    from clean_posts
    where status = 'analysed'
)

select position, post_key, post_id, month, city, voice, author is not null as has_author, text, clean_text, mentions
from numbered
join stored_posts using (post_key)
join clean_texts using (post_key)
