-- One row per compared pair and topic, with a null topic for everything else. Key: (pair, topic_id).
with parts as (
    select
        pair,
        if(greatest(own.authors, baseline.authors) >= min_authors(), topic_id, null) as topic_id,
        -- The split would give away the mood of a topic that has too few authors to show one.
        topic_id is not null and least(own.authors, baseline.authors) >= min_authors() as split,
        contribution, from_share, from_mood
    from comparisons
    join topic_differences as found using (pair)
    join topic_estimates as own on own.side = cell and own.topic = found.topic
    join topic_estimates as baseline on baseline.side = baseline_side and baseline.topic = found.topic
    left join numbered_topics on numbered_topics.topic = found.topic
    where not_compared is null and own.authors + baseline.authors > 0
),

pooled as (
    select
        pair,
        topic_id,
        exact_sum(contribution) as contribution,
        any_value(from_share) filter (split) as from_share,
        any_value(from_mood) filter (split) as from_mood
    from parts
    group by pair, topic_id
)

select
    comparison, city, month, baseline_month, topic_id,
    coalesce(label, 'Everything else') as label,
    contribution, from_share, from_mood
from pooled
join comparisons using (pair)
left join topics using (topic_id)
