-- Adds a run to the record.
insert into runs (run_id, started_at, status, settings, version, libraries, full_sweep, fingerprint)
select coalesce(max(run_id), 0) + 1, now(), 'running', $settings, $version, $libraries, $full_sweep, $fingerprint
from runs
returning run_id
