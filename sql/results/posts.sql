-- One row per stored post that is not hidden. Key: post_id.
create table results.posts as
select
    post_id,
    created_at,
    clean_posts.month,
    clean_posts.city,
    city_source,
    author,
    text,
    status,
    polarity::varchar as polarity,
    topic_id,
    collection
from named_posts
join clean_posts using (post_key)
left join analysed_posts using (post_key)
left join post_polarity using (position)
left join post_topics using (position)
order by created_at, post_key;

comment on table results.posts is 'One row per stored post that is not hidden. Private: it holds what people wrote.';
comment on column results.posts.post_id is 'The source''s id, with a suffix if different posts came with the same one.';
comment on column results.posts.created_at is 'When it was posted.';
comment on column results.posts.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.posts.city is 'A configured city, or Other.';
comment on column results.posts.city_source is 'What identified the town: coordinates, place or profile. Null if nothing did.';
comment on column results.posts.author is 'A pseudonym that holds within this workspace. Null if the source named no author.';
comment on column results.posts.text is 'As the source gave it.';
comment on column results.posts.status is 'analysed, or why not: retweet, other_language, campaign or set_aside.';
comment on column results.posts.polarity is 'negative, neutral or positive. Null unless analysed.';
comment on column results.posts.topic_id is 'Its main topic. Null unless analysed, and for a post with no usable words.';
comment on column results.posts.collection is 'The stream''s rules, the search or the group of files that it came from.';
