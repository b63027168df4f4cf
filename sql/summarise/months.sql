-- One row per month with stored posts. Key: month.
-- Coverage is the share of the month that some stretch accounts for, by the local clock.
with months as (
    select
        month,
        month + interval 1 month as next_month,
        list_sort(list(distinct collection)) as collections
    from clean_posts
    join stored_posts using (post_key)
    group by month
),

days as (
    select month, day, count(*) filter (origin = 'file') as imported, count(*) filter (origin <> 'file') as collected
    from clean_posts
    join stored_posts using (post_key)
    group by month, day
),

stretches as (
    -- What was left out on purpose is part of the sample, so only gaps are missing.
    select timezone($timezone, started_at) as began, timezone($timezone, ended_at) as ended
    from collection_periods
    where kind <> 'gap'
    union all
    -- A file does not say when it was collected: a day with posts counts whole. Beside collected days,
    -- it needs half of their usual posts, or one stray post would fill a day that the stream missed.
    select day::timestamp, day + interval 1 day
    from days
    qualify imported >= coalesce(median(nullif(collected, 0)) over (partition by month) / 2, 1)
),

clipped as (
    select month, epoch(greatest(began, month)) as began, epoch(least(ended, next_month)) as ended
    from months
    join stretches on began < next_month and ended > month
),

-- Stretches overlap, so each counts only past the end of those that began before it.
counted as (
    select month, greatest(0, ended - greatest(began, max(ended) over earlier)) as seconds
    from clipped
    window earlier as (partition by month order by began rows between unbounded preceding and 1 preceding)
),

covered as (
    select month, collections, coalesce(sum(seconds), 0) / (86400 * day(last_day(month))) as coverage
    from months
    left join counted using (month)
    group by month, collections
)

select
    month,
    coverage,
    collections,
    -- A quiet day or two does not make a month partial.
    coverage < 0.9 or last_day(month) >= timezone($timezone, now())::date as partial
from covered
