-- One row per topic and month, all places together. Key: (topic_id, slot).
select
    topic_id, slot, share, share_low, share_high, month_topics.net, month_topics.net_low, month_topics.net_high,
    stretch,
    if(share is null, 'withheld', state) as state
from month_topics
join months using (month)
join mood using (slot)
where city_id = 0
order by topic_id, slot
