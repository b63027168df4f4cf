-- One row per month with stored posts. Key: month.
with covered as (
    select
        month,
        count(distinct day) / day(last_day(month)) as coverage,
        list_sort(list(distinct collection)) as collections
    from clean_posts
    join stored_posts using (post_key)
    group by month
)

select
    month,
    coverage,
    collections,
    -- A quiet day or two does not make a month partial.
    coverage < 0.9 or last_day(month) >= timezone($timezone, now())::date as partial
from covered
