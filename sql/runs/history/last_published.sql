-- One row: the last run that published, or 0, and whether the history goes back to it.
select
    coalesce(max(run_id), 0) as last_published,
    coalesce((select min(run_id) from month_polarity_history) <= max(run_id), false) as recorded
from runs
where status = 'published'
