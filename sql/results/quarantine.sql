-- One row per row of a file that could not be a post.
create table results.quarantine as
select file, line, reason
from quarantine
order by import_id, line;

comment on table results.quarantine is 'One row per row of a file that could not be a post. Private: it holds paths.';
comment on column results.quarantine.file is 'Where it was read from.';
comment on column results.quarantine.line is 'Its line in that file.';
comment on column results.quarantine.reason is 'What was wrong.';
