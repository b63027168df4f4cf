-- One row per row of a summary and unbroken series of runs that published it.
create table results.{history} as
select run_id as first_run, coalesce(last_run, getvariable('run_id')) as last_run, * exclude (run_id, last_run)
from {history};

comment on table results.{history} is 'The rows of {summary} as each run published them, with these two columns before its own. For run 12: where 12 between first_run and last_run.';
comment on column results.{history}.first_run is 'The first run that published this row.';
comment on column results.{history}.last_run is 'The last run that published it.';
