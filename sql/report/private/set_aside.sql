-- One row for each of the first 10 posts that failed each check, with how many did.
select description, failing_rows, post_id, text[:600] as text
from set_aside
join quality_checks using (name)
qualify row_number() over (partition by name order by set_aside.rowid) <= 10
order by name, set_aside.rowid
