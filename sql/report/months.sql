-- One row per month with posts, and its slot on the time axis. Any gap, however long, takes one empty slot.
with spaced as (
    select month, posts, coalesce(least(2, datediff('month', lag(month) over (order by month), month)), 0) as step
    from month_polarity
)

select (sum(step) over (order by month))::integer as slot, month, posts
from spaced
order by month
