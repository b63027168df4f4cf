-- One row per topic. Key: topic_id.
create table results.topics as
with own_shares as (
    select voice, topic_id, count(*) / sum(count(*)) over (partition by voice) as share
    from analysed_posts
    join post_topics using (position)
    group by voice, topic_id
),

shares as (
    select topic_id, exact_sum(share) / (select count(distinct voice) from own_shares) as share
    from own_shares
    group by topic_id
),

wording as (
    select topic_id, string_agg(term, ', ' order by rank) as top_terms
    from topic_terms
    where rank <= 10
    group by topic_id
)

select topic_id, label, coalesce(top_terms, '') as top_terms, coalesce(share, 0) as share, npmi, stability, default_label
from topics
left join wording using (topic_id)
left join shares using (topic_id)
order by topic_id;

comment on table results.topics is 'One row per topic.';
comment on column results.topics.topic_id is 'The topic. It keeps its id from run to run.';
comment on column results.topics.label is 'The name that you gave it, else its default label.';
comment on column results.topics.default_label is 'Its most distinctive terms, among those that at least 10 authors use.';
comment on column results.topics.top_terms is 'Its ten heaviest terms.';
comment on column results.topics.share is 'Mean, over all authors, of its share of each author''s posts that have a topic.';
comment on column results.topics.npmi is 'How much its top terms occur together, from -1 to 1.';
comment on column results.topics.stability is 'How well it recurs when fitted from other seeds, from 0 to 1, as of the last full sweep. Null if born since.';
