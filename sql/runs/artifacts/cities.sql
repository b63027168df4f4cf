-- One row per city and month, for the last twelve months with posts.
select
    city,
    strftime(month, '%Y-%m') as month,
    authors,
    round(net, 2) as net,
    format('{:.2f} to {:.2f}', net_low, net_high) as "interval",
    concat_ws('; ', withheld, if(partial, 'partial month', null)) as note
from city_month_polarity
qualify dense_rank() over (order by month desc) <= 12
order by month desc, city
