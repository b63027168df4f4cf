-- Adds a run to the record. A warehouse that was deleted or restored may not know the current release's id.
insert into runs (run_id, started_at, status, settings, version, libraries, full_sweep, fingerprint)
select
    greatest(max(run_id), $published::integer, 0) + 1, now(), 'running',
    $settings, $version, $libraries, $full_sweep, $fingerprint
from runs
returning run_id
