-- One row per check.
select checked, name, description, severity, outcome, observed, failing_rows
from quality_checks
