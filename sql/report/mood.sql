-- One row per place and month. Key: (city_id, slot). A line joins the months of one stretch, which were compared.
with cells as (
    select * from city_month_polarity
    union all by name
    select * from month_polarity
),

compared as (
    select city, month, flagged
    from changes
    where comparison = 'previous_month' and measure = 'net' and not_compared is null
)

select
    city_id, slot, cells.posts, authors,
    negative, neutral, positive, net, net_low, net_high, coverage, withheld,
    case
        when withheld is not null then 'withheld'
        when coverage < 0.5 then 'sparse'
        when cells.partial then 'partial'
        else 'full'
    end as state,
    coalesce(flagged, false) as flagged,
    count(*) filter (compared.month is null) over (partition by city_id order by slot) as stretch
from cells
join months using (month)
join cities on cities.city is not distinct from cells.city
left join compared on compared.month = cells.month and compared.city is not distinct from cells.city
order by city_id, slot
