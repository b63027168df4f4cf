-- One row: a digest of a table's rows, in any order.
select count(*), sum(hash(whole_row)) from query_table(?) as whole_row
