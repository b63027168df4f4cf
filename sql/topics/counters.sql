-- One row: the run in progress, the last that published, and the first id that no topic has had.
select
    (select coalesce(max(run_id), 0) from runs) as run_id,
    (select coalesce(max(run_id), 0) from runs where status = 'published') as last_run,
    (select coalesce(max(topic_id), 0) + 1 from topic_lineage) as next_id
