-- One row per city and month. Key: (city, month).
create table results.city_month_polarity as
select
    city, month, posts, authors, unit,
    negative, negative_low, negative_high,
    neutral, neutral_low, neutral_high,
    positive, positive_low, positive_high,
    net, net_low, net_high,
    method, coverage, partial, withheld
from polarity_shares
where city is not null
order by city, month;

comment on table results.city_month_polarity is 'One row per city and month. How its authors felt.';
comment on column results.city_month_polarity.city is 'A configured city, or Other.';
comment on column results.city_month_polarity.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.city_month_polarity.posts is 'Analysed posts.';
comment on column results.city_month_polarity.authors is 'Their distinct authors. A post with no author counts as one.';
comment on column results.city_month_polarity.unit is 'What weighs one: author, post (the source named no authors) or mixed.';
comment on column results.city_month_polarity.negative is 'Mean, over authors, of each author''s share of negative posts.';
comment on column results.city_month_polarity.negative_low is 'Lower end of its 95% interval.';
comment on column results.city_month_polarity.negative_high is 'Upper end of its 95% interval.';
comment on column results.city_month_polarity.neutral is 'Mean, over authors, of each author''s share of neutral posts.';
comment on column results.city_month_polarity.neutral_low is 'Lower end of its 95% interval.';
comment on column results.city_month_polarity.neutral_high is 'Upper end of its 95% interval.';
comment on column results.city_month_polarity.positive is 'Mean, over authors, of each author''s share of positive posts.';
comment on column results.city_month_polarity.positive_low is 'Lower end of its 95% interval.';
comment on column results.city_month_polarity.positive_high is 'Upper end of its 95% interval.';
comment on column results.city_month_polarity.net is 'positive minus negative, from -1 to 1.';
comment on column results.city_month_polarity.net_low is 'Lower end of its 95% interval.';
comment on column results.city_month_polarity.net_high is 'Upper end of its 95% interval.';
comment on column results.city_month_polarity.method is 'counted: shares as classified, which understate differences. calibrated: corrected with your labelled sample.';
comment on column results.city_month_polarity.coverage is 'The share of the month that was listened to or searched, planned pauses included; for imported posts, of its days that have posts.';
comment on column results.city_month_polarity.partial is 'True if the month is not over, or coverage is under 0.9.';
comment on column results.city_month_polarity.withheld is 'Why there are no shares. Null when there are.';
