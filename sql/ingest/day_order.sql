-- One row: the evidence for each order of day and month, over the dates that leave it open.
with open_dates as (
    select day_first, month_first, id_time(degrees(id)) as id_time
    from dated
    where day_first is distinct from month_first
)

select
    count(*),
    count(day_first),
    count(month_first),
    count(id_time),
    -- Zones are up to 14 hours from UTC, and a date may lack its time of day.
    count(*) filter (abs(epoch(day_first - id_time)) < 38 * 3600),
    count(*) filter (abs(epoch(month_first - id_time)) < 38 * 3600)
from open_dates
