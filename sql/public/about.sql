-- One row: the run that made these tables. Never its settings, which can hold paths and search rules.
select
    run_id,
    timezone(settings ->> 'timezone', started_at)::date as made_on,
    version,
    settings ->> 'timezone' as timezone,
    posts_analysed,
    exists (select 1 from posts where collection = getvariable('demo_collection')) as invented
from runs
order by run_id desc
limit 1
