-- One row per cell. Key: cell. A missing figure is turned into one that fails: checks pass over nulls.
with compared as (
    select
        cell,
        bool_and(coalesce(difference between difference_low and difference_high, false)) as changes_inside
    from changes
    join cells on cells.month = changes.month and cells.city is not distinct from changes.city
    where not_compared is null
    group by cell
)

select
    cell,
    if(withheld is null, coalesce(negative + neutral + positive, 0), 1) as total_share,
    withheld is not null or coalesce(
        negative between negative_low and negative_high
        and neutral between neutral_low and neutral_high
        and positive between positive_low and positive_high
        and net between net_low and net_high
        and coalesce(changes_inside, true),
        false
    ) as inside_intervals,
    (coalesce(negative, neutral, positive, net) is null and changes_inside is null)
    or (withheld is null and authors >= 30) as thin_is_withheld,
    sum(posts) filter (city is not null) over ()
    - (select count(*) from analysed_posts semi join post_polarity using (position)) as posts_unclassified
from polarity_shares
left join compared using (cell)
