-- One row per X id that the file deletes or replaces with an edit. Key: post_key.
create table removals as
select post_key, min(reason) as reason, max(replaced_by) as replaced_by
from (
    select try_cast(deleted_id as bigint) as post_key, 'deleted' as reason, null as replaced_by from found
    union all
    select unnest(replaces), 'edited', post_key from candidates where reason is null and replaces is not null
)
where post_key > 0
group by post_key
