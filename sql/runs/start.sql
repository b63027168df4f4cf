-- Adds a run to the record.
insert into runs (run_id, started_at, status, settings, version)
select coalesce(max(run_id), 0) + 1, now(), 'running', ?, ? from runs
returning run_id
