-- One row per cell, author and topic (null for posts with none). Key: (cell, voice, topic_id).
with counted as (
    select
        city,
        month,
        voice,
        topic_id,
        count(*) as posts,
        count(*) filter (polarity = 'negative') as negative,
        count(*) filter (polarity = 'neutral') as neutral,
        count(*) filter (polarity = 'positive') as positive
    from analysed_posts
    join post_polarity using (position)
    left join post_topics using (position)
    group by grouping sets ((city, month, voice, topic_id), (month, voice, topic_id))
)

select cell, voice, topic_id, counted.posts, negative, neutral, positive
from counted
join cells on cells.month = counted.month and cells.city is not distinct from counted.city
