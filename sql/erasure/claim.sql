-- Notes the first run whose workbench is free of the posts in `purged`: the one given, or else the next.
update pending_erasures
set run_id = coalesce($run_id::integer, (select greatest(max(run_id), $published::integer, 0) + 1 from runs))
where run_id is null and coalesce(post_key, 0) in (select coalesce(post_key, 0) from purged)
