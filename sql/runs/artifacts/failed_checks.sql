-- One row per check that did not pass.
select name as "check", outcome, description, observed, failing_rows
from quality_checks
where outcome != 'passed'
