-- One row per published run and topic that it had or ended. Key: (run_id, topic_id).
create table results.topic_lineage as
select run_id, topic_id, name, event, related_id, similarity
from topic_lineage
order by run_id, topic_id;

comment on table results.topic_lineage is 'One row per published run and topic that it had or ended.';
comment on column results.topic_lineage.run_id is 'The run.';
comment on column results.topic_lineage.topic_id is 'The topic. No other topic ever gets its id.';
comment on column results.topic_lineage.name is 'The name that you gave it, if any.';
comment on column results.topic_lineage.event is 'born or split (its id is new), continued, merged or retired (its id ends).';
comment on column results.topic_lineage.related_id is 'The topic that it split from, or merged into.';
comment on column results.topic_lineage.similarity is 'To that topic, or to itself in the run before, from 0 to 1.';
