-- One row per comparison and measure. Key: (comparison, city, month, measure, topic_id).
create table results.changes as
select
    comparison, city, month, baseline_month, measure, topic_id, label,
    value, baseline, difference, difference_low, difference_high,
    p_adjusted, flagged, method, not_compared
from changes
order by comparison, city nulls first, month, measure <> 'net', topic_id nulls first, measure;

comment on table results.changes is 'One row per comparison and measure. A pair that cannot be compared has only its net row, with the reason.';
comment on column results.changes.comparison is 'previous_month, or rest: the same month everywhere else, Other included.';
comment on column results.changes.city is 'A configured city, or Other. Null for all cities together.';
comment on column results.changes.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.changes.baseline_month is 'The month that it is set against: the city''s last one with posts, or for rest the same one.';
comment on column results.changes.measure is 'net, negative, neutral, positive or topic_share.';
comment on column results.changes.topic_id is 'The topic of a topic_share. Null for the other measures.';
comment on column results.changes.label is 'Its label.';
comment on column results.changes.value is 'The measure in this city and month.';
comment on column results.changes.baseline is 'The measure in the previous month, or in the rest.';
comment on column results.changes.difference is 'value minus baseline.';
comment on column results.changes.difference_low is 'Lower end of its 95% interval, which does not allow for the number of comparisons.';
comment on column results.changes.difference_high is 'Upper end of its 95% interval.';
comment on column results.changes.p_adjusted is 'The p-value of no difference, adjusted for every comparison in this table.';
comment on column results.changes.flagged is 'True if p_adjusted is under 0.05. When nothing changed, at most 5% of runs flag any row.';
comment on column results.changes.method is 'counted or calibrated, as for the shares. Topic shares are always counted.';
comment on column results.changes.not_compared is 'Why there are no figures. Null when there are.';
