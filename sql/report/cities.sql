-- One row per place on the page: all together (0, with no name), the cities by size, then Other. Key: city_id.
select row_number() over (order by city = 'Other', sum(posts) desc, city) as city_id, city, sum(posts)::bigint as posts
from city_month_polarity
group by city
union all
select 0, null, sum(posts)::bigint from month_polarity
order by city_id
