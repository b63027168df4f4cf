-- One row: how many dates name no zone, and the offsets that their ids or a zone column suggest.
with unzoned as (
    select
        case when $day_first then day_first else month_first end as clock,
        epoch(clock - id_time(degrees(id))) / 60 as minutes,
        round(minutes / 15) * 15 as east_by_id,
        case when regexp_full_match("offset", '[+-]\d\d:?\d\d')
            then ("offset"[1] || '1')::integer * (60 * "offset"[2:3]::integer + "offset"[-2:]::integer)
        end as east_by_column
    from dated
    where not plainly_utc and east is null and clock is not null
),

votes as (
    select east_by_id, count(*) as votes
    from unzoned
    -- Dates are often cut to the minute.
    where abs(minutes - east_by_id) < 1.5 and abs(east_by_id) <= 14 * 60
    group by east_by_id
)

select
    count(*),
    (select max(east_by_id)::integer from votes where votes >= $agreement * (select count(minutes) from unzoned)),
    case when min(east_by_column) = max(east_by_column) then min(east_by_column) end
from unzoned
