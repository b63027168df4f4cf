-- One row per table of the warehouse that runs write, or else per table that they only read.
-- A run_id column tells them apart, so a new table needs no entry here.
select table_name
from duckdb_columns()
where database_name = current_database() and not internal and table_name not in ('runs', 'inbox_files')
group by table_name
having bool_or(column_name = 'run_id') = ?
