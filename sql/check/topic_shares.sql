-- One row per cell that has topic rows. Key: cell.
select
    cell,
    if(bool_and(withheld is null), coalesce(sum(share), 0), 1) as total_share,
    bool_and(withheld is not null or coalesce(share between share_low and share_high, false)) as inside_intervals,
    bool_and(coalesce(share, net) is null or withheld is null) as thin_is_withheld
from topic_shares
group by cell
