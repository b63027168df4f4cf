-- One row, if a file with this digest and these options is loaded: as it is, or as the start of a longer one.
with recursive current as (
    select import_id, rows_read, rows_deleted, replaced_by
    from imports
    where file_digest = $1 and options = $2
    union all
    select current.import_id, current.rows_read, current.rows_deleted, later.replaced_by
    from current join imports as later on later.import_id = current.replaced_by
    where later.options = $2
)

select import_id, rows_read, rows_deleted from current where replaced_by is null limit 1
