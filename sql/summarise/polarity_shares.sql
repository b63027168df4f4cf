-- One row per cell. Key: cell.
with own_shares as (
    select
        cell,
        sum(negative) / sum(posts) as negative,
        sum(neutral) / sum(posts) as neutral,
        sum(positive) / sum(posts) as positive
    from author_counts
    group by cell, voice
),

estimates as (
    select
        cell,
        'counted' as method,
        mean_share(negative) as negative,
        mean_share(neutral) as neutral,
        mean_share(positive) as positive,
        mean_net(positive - negative) as net
    from own_shares
    group by cell
),

judged as (
    select
        *,
        case
            when authors < min_authors() then too_few_authors()
            when too_wide(negative) or too_wide(neutral) or too_wide(positive)
                then 'an interval wider than 40 points'
        end as withheld
    from cells
    join estimates using (cell)
),

shown as (
    select
        cell,
        negative.mean as negative, negative.low as negative_low, negative.high as negative_high,
        neutral.mean as neutral, neutral.low as neutral_low, neutral.high as neutral_high,
        positive.mean as positive, positive.low as positive_low, positive.high as positive_high,
        net.mean as net, net.low as net_low, net.high as net_high
    from judged
    where withheld is null
)

select cell, city, month, posts, authors, unit, shown.* exclude (cell), method, coverage, partial, withheld
from judged
join months using (month)
left join shown using (cell)
