-- One row per month and topic. Key: (month, topic_id).
create table results.month_topics as
select
    month, topic_id, label, posts, authors,
    share, share_low, share_high, net, net_low, net_high, withheld
from topic_shares
where city is null
order by month, topic_id;

comment on table results.month_topics is 'One row per month and topic. All cities together, Other included.';

-- Its columns take their comments from city_month_topics; see runs/shared_comments.sql.
