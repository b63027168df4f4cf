-- One row per post that is about to be analysed, and has not passed before as it is now. Key: post_key.
create or replace temp table unchecked as
select post_key, hash(post_key, post_id, created_at, stored_posts.text_key, clean_text, len(tokens)) as check_key
from clean_posts
join stored_posts using (post_key)
join clean_texts using (post_key)
where status = 'analysed' and check_key not in (select check_key from passed_posts);

create or replace temp view posts_to_check as
select
    post_key,
    post_id,
    year(created_at) as year,
    (epoch(created_at) - epoch(now())) / 86400 as days_ahead,
    text,
    clean_text,
    len(tokens) as tokens
from unchecked
join stored_posts using (post_key)
join clean_texts using (post_key);
