-- Finds the posts in `incoming` that may not be stored: `hits`, by the blocks, and `too_old`.
create or replace temp table hits as
from blocked(incoming, blocks)
union
select replaced_by, 'post'
from removals semi join blocks on kind = 'post' and mark = mark('post', post_key)
where replaced_by is not null;

create or replace temp table too_old as
select post_key, origin from incoming where created_at < getvariable('cutoff')::timestamptz;

insert into expired_imports
select distinct getvariable('import_id'), getvariable('cutoff')::timestamptz from too_old where origin = 'file';

-- The id of a forgotten post is kept only as its keyed hash.
delete from removals where mark('post', post_key) in (select mark from blocks where kind = 'post');

update removals set replaced_by = null where replaced_by in (select post_key from hits);
