-- One row per cell and topic. Key: (cell, topic_id). Shares are of the posts that have a topic.
with in_cities as (
    select city, month, topic_id, count(*) as posts
    from analysed_posts
    join post_topics using (position)
    group by city, month, topic_id
),

counts as (
    select city, month, topic_id, sum(posts)::bigint as posts
    from in_cities
    group by grouping sets ((city, month, topic_id), (month, topic_id))
),

judged as (
    select
        cell, cells.city, cells.month, topics.topic_id, label, topic_estimates.*,
        coalesce(counts.posts, 0) as posts,
        coalesce(withheld, if(speakers < min_authors(), too_few_authors() || ' with a topic', null)) as withheld
    from polarity_shares as cells
    join topic_estimates on side = cell
    join numbered_topics as topics using (topic)
    left join counts
        on counts.city is not distinct from cells.city
        and counts.month = cells.month
        and counts.topic_id = topics.topic_id
),

shares as (
    select cell, topic_id, posts, authors::bigint as authors, share, share_low, share_high
    from judged
    where withheld is null
),

moods as (
    select cell, topic_id, net, net_low, net_high
    from judged
    where withheld is null and authors >= min_authors()
)

select
    cell, city, month, topic_id, label,
    shares.* exclude (cell, topic_id), moods.* exclude (cell, topic_id), withheld
from judged
left join shares using (cell, topic_id)
left join moods using (cell, topic_id)
