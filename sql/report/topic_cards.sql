-- One row per topic, largest first, with its mood in the last month that has one. Key: topic_id.
with last_mood as (
    select topic_id, month, net, net_low, net_high
    from month_topics
    where net is not null
    qualify month = max(month) over (partition by topic_id)
)

select topic_id, label, top_terms, share, stability, month, net, net_low, net_high
from topics
left join last_mood using (topic_id)
order by share desc, topic_id
