-- One row per thing that can become of a row read.
select step, outcome, rows
from funnel
