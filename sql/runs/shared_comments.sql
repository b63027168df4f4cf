-- One row per column of the results that has no comment of its own, with that of its namesake:
-- month_polarity and month_polarity_history take theirs from city_month_polarity, for example.
with columns as (
    select table_name, column_name, comment from duckdb_columns() where database_name = 'results'
)

select bare.table_name, column_name, described.comment
from columns as bare
join columns as described using (column_name)
where bare.comment is null and described.comment is not null
    and replace(bare.table_name, '_history', '') in (described.table_name, replace(described.table_name, 'city_', ''))
