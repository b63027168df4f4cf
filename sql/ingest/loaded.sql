-- One row, if a file with this digest and these options is loaded: as it is, or as the start of a longer one.
with recursive current as (
    select import_id, rows_read, rows_deleted, replaced_by, import_id as latest
    from imports
    where file_digest = $1 and options = $2
    union all
    select current.import_id, current.rows_read, current.rows_deleted, later.replaced_by, later.import_id
    from current join imports as later on later.import_id = current.replaced_by
    where later.options = $2
)

select import_id, rows_read, rows_deleted from current
-- A longer retention period, or none, admits posts that the file lost.
where replaced_by is null and latest not in (
    select import_id from expired_imports where cutoff > coalesce(getvariable('cutoff')::timestamptz, '-infinity')
)
limit 1
