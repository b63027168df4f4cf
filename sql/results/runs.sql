-- One row per run so far. Key: run_id.
create table results.runs as
select run_id, started_at, finished_at, status, message, posts_analysed, k, full_sweep,
    (settings ->> 'seed')::bigint as seed, settings, version, libraries, fingerprint
from runs
order by run_id;

comment on table results.runs is 'One row per run so far. The last one made this file.';
comment on column results.runs.run_id is 'Counts up from 1.';
comment on column results.runs.started_at is 'When it started.';
comment on column results.runs.finished_at is 'When it ended. Null if it was killed.';
comment on column results.runs.status is 'published, blocked, failed or interrupted.';
comment on column results.runs.message is 'Why it did not publish, or why it has no topics.';
comment on column results.runs.posts_analysed is 'Posts that counted.';
comment on column results.runs.k is 'The number of topics.';
comment on column results.runs.full_sweep is 'Whether a full sweep was asked for.';
comment on column results.runs.seed is 'The seed of its random choices.';
comment on column results.runs.settings is 'The settings in force, as JSON.';
comment on column results.runs.version is 'The version of Trinos.';
comment on column results.runs.libraries is 'The versions of Python and of the libraries, as JSON.';
comment on column results.runs.fingerprint is 'A digest of the data, settings, code and month that it started from.';
