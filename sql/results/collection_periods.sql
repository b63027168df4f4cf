-- One row per stretch of time that collection from X accounts for.
create table results.collection_periods as
select kind, started_at, ended_at, rule, sample_rate, cause, posts
from collection_periods
order by started_at, ended_at;

comment on table results.collection_periods is 'One row per stretch of time that the stream or a search accounts for. Private: it holds search rules.';
comment on column results.collection_periods.kind is 'The stream''s: listened, paused (on purpose, to save the cap) or gap. A backfill''s, which lie over the gaps that they fill: searched, or skipped (on purpose).';
comment on column results.collection_periods.started_at is 'When it began. A gap begins at the last sign of life.';
comment on column results.collection_periods.ended_at is 'When it ended.';
comment on column results.collection_periods.rule is 'What X was asked for, without the sample operator.';
comment on column results.collection_periods.sample_rate is 'When listened or searched, the share of the rule''s posts that X was asked for. Otherwise the share that the stream was aiming at, pauses included.';
comment on column results.collection_periods.cause is 'Why there is a gap.';
comment on column results.collection_periods.posts is 'Posts paid for, repeats included.';
