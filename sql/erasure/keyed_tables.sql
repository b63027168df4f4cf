-- One row per table that holds something of a post beside the post itself.
select table_name
from duckdb_columns() semi join duckdb_tables() using (table_oid)
where database_name = current_database() and column_name = 'post_key'
    and table_name not in ('posts', 'deleted_posts', 'pending_erasures')
