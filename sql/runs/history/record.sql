-- Adds the rows of `summary` to a history, as those of the run `run_id`, which follows `last_published`.
-- First it takes back what a run wrote that then failed to publish.
delete from {history} where run_id > getvariable('last_published');
update {history} set last_run = null where last_run >= getvariable('last_published');

create or replace temporary table offered as from {history} limit 0;
insert into offered by name select getvariable('run_id') as run_id, * from summary;

-- Rows are compared as text, in which a null equals a null and a double keeps every digit.
create or replace temporary table differing as
select standing.place as ended, fresh.place as begun
from (
    select rowid as place, row(*columns(* exclude (run_id, last_run)))::varchar as content
    from {history}
    where last_run is null
) as standing
full join (
    select rowid as place, row(*columns(* exclude (run_id, last_run)))::varchar as content from offered
) as fresh using (content)
where ended is null or begun is null;

update {history} set last_run = getvariable('last_published') where rowid in (select ended from differing);
insert into {history} from offered where rowid in (select begun from differing) order by rowid;
