-- One row per month with posts, and its slot on the time axis. Any gap, however long, takes one empty slot.
with spaced as (
    select month, partial, least(2, datediff('month', lag(month, 1, month) over (order by month), month)) as step
    from month_polarity
)

select (sum(step) over (order by month))::integer as slot, month, partial
from spaced
order by month
