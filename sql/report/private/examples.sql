-- One row per example post, cut to a readable length.
select kind, topic_id, post_id, city, month, text[:600] as text
from example_posts
order by kind, topic_id, rank
