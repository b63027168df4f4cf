-- One row per month.
select
    month, posts, authors, unit,
    negative, negative_low, negative_high,
    neutral, neutral_low, neutral_high,
    positive, positive_low, positive_high,
    net, net_low, net_high,
    method, coverage, partial, withheld
from month_polarity
