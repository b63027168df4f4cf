-- One row per compared pair and topic. Key: (comparison, city, month, topic_id).
create table results.change_drivers as
select comparison, city, month, baseline_month, topic_id, label, contribution, from_share, from_mood
from change_drivers
order by comparison, city nulls first, month, abs(contribution) desc, topic_id;

comment on table results.change_drivers is 'One row per compared pair and topic. What lies behind a difference in net. It describes, and tests nothing: see changes.flagged.';
comment on column results.change_drivers.comparison is 'previous_month or rest, as in changes.';
comment on column results.change_drivers.city is 'A configured city, or Other. Null for all cities together.';
comment on column results.change_drivers.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.change_drivers.baseline_month is 'The month that it is set against.';
comment on column results.change_drivers.topic_id is 'The topic. Null for everything else: posts with no topic, and topics with fewer than 30 authors on both sides.';
comment on column results.change_drivers.label is 'Its label, or Everything else.';
comment on column results.change_drivers.contribution is 'Its part of the difference. A pair''s rows add up to the difference in net as classified, even when shares are calibrated.';
comment on column results.change_drivers.from_share is 'The part due to how much it is talked about. Null unless it has 30 authors on each side.';
comment on column results.change_drivers.from_mood is 'The part due to how people feel about it. Null unless it has 30 authors on each side.';
