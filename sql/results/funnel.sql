-- One row per thing that can become of a row read. Key: outcome.
create table results.funnel as
with outcomes as (
    unpivot (select quarantined, repeated, removed from import_totals) on columns(*) into name outcome value rows
    union all
    select 'hidden', hidden from hidden_total
    union all
    select status, count(*) from clean_posts group by status
)

select step, outcome, coalesce(rows, 0) as rows
from unnest([
    'quarantined', 'repeated', 'removed', 'hidden', 'retweet', 'other_language', 'campaign', 'set_aside', 'analysed'
]) with ordinality as steps (outcome, step)
left join outcomes using (outcome)
order by step;

comment on table results.funnel is 'One row per thing that can become of a row read. The rows add up to the rows read.';
comment on column results.funnel.step is 'The order in which rows drop out.';
comment on column results.funnel.outcome is 'quarantined (not a post), repeated, removed (deleted, replaced, forgotten or past the retention period), hidden (X no longer shows it), or a status of the posts table.';
comment on column results.funnel.rows is 'How many.';
