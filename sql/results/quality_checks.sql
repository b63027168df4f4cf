-- One row per check of this run. Key: (checked, name).
create table results.quality_checks as
select checked, name, description, severity, outcome, observed, failing_rows
from quality_checks;

comment on table results.quality_checks is 'One row per check of this run.';
comment on column results.quality_checks.checked is 'The table that it looks at.';
comment on column results.quality_checks.name is 'The check.';
comment on column results.quality_checks.description is 'What it expects.';
comment on column results.quality_checks.severity is 'blocks or warns.';
comment on column results.quality_checks.outcome is 'passed, warned or set_aside. A blocked run publishes nothing.';
comment on column results.quality_checks.observed is 'The value, for a check on the whole corpus.';
comment on column results.quality_checks.failing_rows is 'How many rows failed, for a check on each row.';
