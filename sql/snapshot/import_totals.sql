-- One row: what became of the rows that are not stored posts, at the moment of stored_posts.
select
    coalesce(sum(rows_read), 0)::bigint as read,
    coalesce(sum(rows_quarantined), 0)::bigint as quarantined,
    coalesce(sum(rows_repeated), 0)::bigint as repeated,
    coalesce(sum(rows_deleted + posts_removed), 0)::bigint as removed
from imports
