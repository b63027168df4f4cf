-- One row per cell, in order: the cell of all cities in its month, and the city's last cell before it or -1.
select
    cell,
    any_value(cell) filter (city is null) over (partition by month)::bigint as whole,
    lag(cell, 1, -1) over (partition by city order by month)::bigint as previous,
    dense_rank() over (order by month) - 1 as month_number,
    dense_rank() over (order by city) - 1 as city_number,
    -- The side that stands for the rest of its month, and the pair that sets the cell against it.
    cell + count(*) over () as rest
from cells
order by cell
