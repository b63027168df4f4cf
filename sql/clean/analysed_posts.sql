-- One row per post that counts. Key: position, which follows from the posts' content alone.
create or replace table analysed_posts as
select (row_number() over (order by post_key) - 1)::integer as position, post_key, month, city, voice, has_author
from clean_posts
where status = 'analysed'
order by position;

-- The same rows with their text.
create or replace view analysed_texts as
select analysed_posts.*, post_id, text, clean_text, tokens, mentions
from analysed_posts
join stored_posts using (post_key)
join clean_texts using (post_key);
