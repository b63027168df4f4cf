-- One row per flagged difference, newest and then largest first, with the topic that adds most to one in net.
with drivers as (
    select
        comparison, city_id, month, 'net' as measure,
        arg_max(label, (contribution, topic_id)) filter (contribution > 0) as up,
        arg_min(label, (contribution, topic_id)) filter (contribution < 0) as down
    from change_drivers
    join cities on cities.city is not distinct from change_drivers.city
    where topic_id is not null
    group by comparison, city_id, month
)

select
    comparison, city_id, month, baseline_month, partial, measure, label,
    value, baseline, difference, difference_low, difference_high,
    if(difference > 0, up, down) as driver
from changes
join months using (month)
join cities on cities.city is not distinct from changes.city
left join drivers using (comparison, city_id, month, measure)
where flagged
order by month desc, abs(difference) desc, city_id, comparison, measure, topic_id
