-- One row, with the reason, if a run need not start. Never unless the last one's results are in place.
with latest as (
    select * from runs order by run_id desc limit 1
),

-- After some nights off, the first of the late runs does the work of all of them.
since_due as (
    select run_id from runs
    where status = 'published' and started_at >= $due::timestamptz and (full_sweep or not $full_sweep)
)

select
    case
        when fingerprint = $fingerprint and not $full_sweep
            then format('Nothing is new since run {}, so its results stand.', run_id)
        when exists (from since_due)
            then format('Run {} started after this one was due, so its results stand.', run_id)
    end as reason
from latest
where status = 'published' and outputs = $outputs and reason is not null
