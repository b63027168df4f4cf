-- One row per run and topic, with the name that the topic has now. Key: (run_id, topic_id).
create or replace table workbench.topic_lineage as
select run_id, topic_id, name, event, related_id, similarity
from topic_lineage
left join topic_names using (topic_id);
