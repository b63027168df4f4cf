-- One row per id in $ids, in that order.
select post_id, city, strftime(month, '%Y-%m') as month, text
from posts
where list_contains($ids, post_id)
order by list_position($ids, post_id)
