-- One row per cell and topic. Key: (cell, topic_id). Shares are of the posts that have a topic.
with own_shares as (
    select
        cell,
        voice,
        topic_id,
        posts,
        posts / sum(posts) over (partition by cell, voice) as share,
        (positive - negative) / posts as net
    from author_counts
    where topic_id is not null
),

speakers as (
    select cell, count(distinct voice) as speakers
    from own_shares
    group by cell
),

sums as (
    select
        cell,
        topic_id,
        sum(posts)::bigint as posts,
        count(*) as authors,
        exact_sum(share) as total,
        exact_sum(share * share) as squares,
        if(count(*) >= min_authors(), mean_net(net), null) as net
    from own_shares
    group by cell, topic_id
),

judged as (
    select
        cell,
        city,
        month,
        topic_id,
        label,
        coalesce(sums.posts, 0) as posts,
        coalesce(sums.authors, 0) as authors,
        estimate(speakers, coalesce(total, 0), coalesce(squares, 0)) as share,
        sums.net,
        coalesce(
            polarity_shares.withheld,
            if(coalesce(speakers, 0) < min_authors(), too_few_authors() || ' with a topic', null)
        ) as withheld
    from polarity_shares
    cross join topics
    left join speakers using (cell)
    left join sums using (cell, topic_id)
),

shown as (
    select
        cell, topic_id, posts, authors,
        share.mean as share, share.low as share_low, share.high as share_high,
        net.mean as net, net.low as net_low, net.high as net_high
    from judged
    where withheld is null
)

select cell, city, month, topic_id, label, shown.* exclude (cell, topic_id), withheld
from judged
left join shown using (cell, topic_id)
