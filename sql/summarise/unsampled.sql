-- One row per series that came after the sample was drawn: its first month. A series is a run of consecutive
-- months from the same collections. Another series may be another subject, where the classifier errs otherwise.
with breaks as (
    select
        month,
        lag(month) over by_month is distinct from month - interval 1 month
        or lag(collections) over by_month is distinct from collections as begins
    from months
    window by_month as (order by month)
),

series as (
    select month, max(if(begins, month, null)) over (order by month) as first_month
    from breaks
),

sizes as (
    select first_month, sum(authors) / sum(sum(authors)) over () * (select count(*) from calibration_sample) as due
    from cells
    join series using (month)
    where city is not null
    group by first_month
),

drawn as (
    select first_month, count(*) as labels
    from calibration_sample
    join analysed_posts using (position)
    join series using (month)
    group by first_month
)

select first_month
from sizes
left join drawn using (first_month)
-- A random sample falls this short less than once in 300 times.
where due >= 10 and coalesce(labels, 0) < due / 5
order by first_month
