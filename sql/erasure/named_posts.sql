-- One row per stored post that goes by $name in its source or in the results, with its name in the results.
select post_key, post_id || '-' || lower(hex(post_key)) as shown
from posts
where post_key = $number::bigint or (starts_with($name, post_id) and $name in (post_id, shown))
order by post_key is distinct from $number::bigint, post_key
