-- One row per post that counts. Key: position, which follows from the posts' content alone.
create or replace table analysed_posts as
select (row_number() over (order by post_key) - 1)::integer as position, post_key, month, city, voice, has_author
from clean_posts
where status = 'analysed'
order by position;

-- One row per stored post, under the id that readers see.
-- Files often number their rows from 1, so different posts can arrive with one id.
create or replace table shared_ids as select post_id from stored_posts group by post_id having count(*) > 1;

create or replace view named_posts as
select * replace (if(post_id in (from shared_ids), post_id || '-' || lower(hex(post_key)), post_id) as post_id)
from stored_posts;

-- The posts that count, with their text.
create or replace view analysed_texts as
select analysed_posts.*, post_id, text, clean_text
from analysed_posts
join named_posts using (post_key)
join clean_texts using (post_key);
