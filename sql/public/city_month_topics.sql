-- One row per city, month and topic.
select city, month, topic_id, label, posts, authors, share, share_low, share_high, net, net_low, net_high, withheld
from city_month_topics
