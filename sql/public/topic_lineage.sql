-- One row per published run and topic that it had or ended.
select run_id, topic_id, name, event, related_id, similarity
from topic_lineage
