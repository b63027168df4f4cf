-- One row per post that illustrates a topic or a polarity. Key: (kind, topic_id, rank).
create table results.example_posts as
with candidates as (
    -- Scoring a post word by word is the costly part, so at most about 200 of each topic are tried.
    select 'typical' as kind, position, topic_id, null::double as certainty
    from post_topics
    join (select topic_id, count(*) // 200 + 1 as step from post_topics group by topic_id) using (topic_id)
    where hash(position) % step = 0
    union all
    (select 'positive', position, null, p_positive from post_polarity where polarity = 'positive'
     order by p_positive desc, position limit 200)
    union all
    (select 'negative', position, null, p_negative from post_polarity where polarity = 'negative'
     order by p_negative desc, position limit 200)
),

distinct_texts as (
    select candidates.*, post_id, city, month, text, string_split(clean_text, ' ') as words
    from candidates
    join analysed_texts using (position)
    qualify row_number() over (partition by kind, topic_id, clean_text order by position) = 1
),

richness as (
    select kind, position, sum(sqrt(weight / (size + 10))::decimal(18, 15)) as richness
    from (select kind, position, topic_id, len(words) as size, unnest(list_distinct(words)) as term from distinct_texts)
    join topic_terms using (topic_id, term)
    group by kind, position
)

select
    kind,
    topic_id,
    row_number() over (partition by kind, topic_id order by certainty desc, richness desc, position) as rank,
    post_id, city, month, text
from distinct_texts
left join richness using (kind, position)
qualify rank <= if(kind = 'typical', 5, 10)
order by kind, topic_id, rank;

comment on table results.example_posts is 'One row per post that illustrates a topic or a polarity. Private: it holds what people wrote.';
comment on column results.example_posts.kind is 'typical (rich in its topic''s heaviest terms), or positive or negative (those that the classifier is surest of).';
comment on column results.example_posts.topic_id is 'The topic of a typical post. Null for the other kinds.';
comment on column results.example_posts.rank is '1 is the best example.';
comment on column results.example_posts.post_id is 'The source''s id.';
comment on column results.example_posts.city is 'A configured city, or Other.';
comment on column results.example_posts.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.example_posts.text is 'As the source gave it.';
