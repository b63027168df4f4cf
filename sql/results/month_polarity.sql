-- One row per month. Key: month.
create table results.month_polarity as
select
    month, posts, authors, unit,
    negative, negative_low, negative_high,
    neutral, neutral_low, neutral_high,
    positive, positive_low, positive_high,
    net, net_low, net_high,
    method, coverage, partial, withheld
from polarity_shares
where city is null
order by month;

comment on table results.month_polarity is 'One row per month. All cities together, Other included.';

-- Its columns take their comments from city_month_polarity; see runs/shared_comments.sql.
