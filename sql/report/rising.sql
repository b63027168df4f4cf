-- One row for each of the latest 15 city-months with rising terms. Key: (city, month).
select city, month, array_to_string(list(term order by rank)[:8], ', ') as terms
from city_rising_terms
join cities using (city)
group by city_id, city, month
order by month desc, city_id
limit 15
