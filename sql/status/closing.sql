-- One row: the figures of a run's closing summary, from its results.
select
    count(*) as cells,
    count(withheld) as withheld,
    (select last(message order by run_id) from runs) as note,
    exists (select 1 from posts where collection = ?) as invented
from city_month_polarity
