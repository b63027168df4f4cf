-- One row per post that is about to be analysed, and has not passed before as it is now. Key: post_key.
create or replace temp table unchecked as
select post_key, row_key
from clean_posts
join stored_posts using (post_key)
anti join passed_posts using (post_key, row_key)
where status = 'analysed';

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
