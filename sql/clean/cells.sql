-- One row per city and month, and one per month with a null city for all cities together. Key: cell.
select
    (row_number() over (order by month, city) - 1)::integer as cell,
    city,
    month,
    count(*) as posts,
    count(distinct voice) as authors,
    case when bool_and(has_author) then 'author' when bool_or(has_author) then 'mixed' else 'post' end as unit
from analysed_posts
group by grouping sets ((city, month), (month))
