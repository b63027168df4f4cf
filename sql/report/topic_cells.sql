-- One row per topic, place and month. Key: (topic_id, city_id, slot). The share is null where it is withheld.
with cells as (
    select * from city_month_topics
    union all by name
    select * from month_topics
)

select topic_id, city_id, slot, share, share_low, share_high
from cells
join months using (month)
join cities on cities.city is not distinct from cells.city
order by topic_id, city_id, slot
