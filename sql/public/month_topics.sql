-- One row per month and topic.
select month, topic_id, label, posts, authors, share, share_low, share_high, net, net_low, net_high, withheld
from month_topics
