-- One row per post and check that it failed.
create table results.set_aside as
select post_id, name, text
from set_aside
join named_posts using (post_key)
order by created_at, post_key, name;

comment on table results.set_aside is 'One row per post and check that it failed. Private.';
comment on column results.set_aside.post_id is 'As in posts.';
comment on column results.set_aside.name is 'The check.';
comment on column results.set_aside.text is 'As the source gave it.';
