-- One row per compared pair and topic.
select comparison, city, month, baseline_month, topic_id, label, contribution, from_share, from_mood
from change_drivers
