-- One row per post that is about to be analysed. Key: post_key.
select post_key, post_id, year(created_at) as year, text, clean_text, tokens,
    epoch(created_at - now()) / 86400 as days_ahead
from clean_posts
join stored_posts using (post_key)
join clean_texts using (post_key)
where status = 'analysed'
