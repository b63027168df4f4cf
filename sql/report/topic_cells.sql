-- One row per topic, place and month, largest topic first. Key: (topic_id, city_id, slot).
with cells as (
    select * from city_month_topics
    union all by name
    select * from month_topics
)

select topic_id, city_id, slot, cells.share, share_low, share_high
from cells
join topics using (topic_id)
join months using (month)
join cities on cities.city is not distinct from cells.city
order by topics.share desc, topic_id, city_id, slot
