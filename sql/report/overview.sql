-- One row: what the page's prose needs to know about the whole.
with pairs as (
    select
        count(*) filter (not_compared is null) as compared,
        max(month) filter (not_compared is null) as last_compared,
        coalesce(list(distinct reason order by reason) filter (reason is not null), []) as not_compared
    from (select *, regexp_replace(not_compared, '^(this|the previous) month', 'a month') as reason from changes)
    where comparison = 'previous_month' and measure = 'net'
),

cells as (
    select
        min(month) as first_month,
        max(month) as last_month,
        count(distinct month) as months,
        count(distinct city) as places,
        bool_or(method = 'calibrated') as calibrated,
        bool_or(unit <> 'author') as authorless
    from city_month_polarity
),

filled as (
    select slot, count(*) as places
    from mood
    where withheld is null
    group by slot
)

select
    *,
    -- A month that has only just begun has too few cities to compare.
    (select max(slot) from filled where 2 * places > (select max(places) from filled)) as last_full_slot,
    (select list(distinct withheld order by withheld) from mood) as withheld,
    (select sum(rows)::bigint from funnel) as rows_read,
    exists (select 1 from month_topics where share is not null) as topics_shown,
    exists (select 1 from month_topics where net is not null) as topic_moods_shown
from about, pairs, cells
