-- One row per stored post that is new, or whose text changed. Key: post_key.
select post_key, text_key, text
from stored_posts
anti join clean_texts using (post_key)
where not is_retweet
