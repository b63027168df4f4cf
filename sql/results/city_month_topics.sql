-- One row per city, month and topic. Key: (city, month, topic_id).
create table results.city_month_topics as
select
    city, month, topic_id, label, posts, authors,
    share, share_low, share_high, net, net_low, net_high, withheld
from topic_shares
where city is not null
order by city, month, topic_id;

comment on table results.city_month_topics is 'One row per city, month and topic. What its authors talked about.';
comment on column results.city_month_topics.city is 'A configured city, or Other.';
comment on column results.city_month_topics.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.city_month_topics.topic_id is 'The topic.';
comment on column results.city_month_topics.label is 'Its label.';
comment on column results.city_month_topics.posts is 'Posts whose main topic it is.';
comment on column results.city_month_topics.authors is 'Their distinct authors.';
comment on column results.city_month_topics.share is 'Mean, over authors, of its share of each author''s posts that have a topic.';
comment on column results.city_month_topics.share_low is 'Lower end of its 95% interval.';
comment on column results.city_month_topics.share_high is 'Upper end of its 95% interval.';
comment on column results.city_month_topics.net is 'positive minus negative on this topic, always as classified. Null with fewer than 30 authors on it.';
comment on column results.city_month_topics.net_low is 'Lower end of its 95% interval.';
comment on column results.city_month_topics.net_high is 'Upper end of its 95% interval.';
comment on column results.city_month_topics.withheld is 'Why there are no figures. Null when there are.';
