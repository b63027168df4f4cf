-- One row: the stored posts that stored_posts leaves out.
select count(*) as hidden
from posts
semi join hidden_posts using (post_key)
