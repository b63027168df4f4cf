-- One row per topic. Key: topic, its number from 0.
select row_number() over (order by topic_id) - 1 as topic, topic_id, label
from topics
