-- One row: what became of the topics in the last run that had any. All zero on the first.
select
    count(*) filter (event = 'continued') as continued,
    count(*) filter (event in ('born', 'split')) as new,
    count(*) filter (event in ('merged', 'retired')) as ended
from topic_lineage
where run_id = (select nullif(max(run_id), min(run_id)) from topic_lineage)
