-- Blocks the posts in `named`, with their earlier and later edits.
create or replace temp table edits as
with recursive family as (
    select post_key from named
    union
    select if(edit.post_key = family.post_key, replaced_by, edit.post_key)
    from family join (
        select post_key, replaced_by, unnest([post_key, replaced_by]) as either from deleted_posts where replaced_by is not null
    ) as edit on either = family.post_key
)

from family;

delete from deleted_posts where post_key in (from edits);

insert into blocks (kind, mark)
select 'post', mark('post', post_key) from edits
union
-- A post may return with its id cut or rounded. Ids that were made up in a row round alike, and are left out.
select 'rounded', mark('rounded', rounded_id((left(post_key::varchar, 15)::bigint + step) || 'e' || (strlen(post_key::varchar) - 15)))
from edits, range(2) as steps (step)
where post_key >= 1e15 and post_key not in (
    select post_key from edits, range(-1, 2) as steps (step)
    where post_key // 10000 + step in (select post_key // 10000 from posts anti join edits using (post_key))
) and post_key // 10000 not in (
    select try_cast(post_id as bigint) // 10000 as bucket from posts
    where post_key < 0 and bucket in (select post_key // 10000 from edits)
    group by bucket having count(distinct left(text, 40)) > 1
)
except
select kind, mark from blocks;
