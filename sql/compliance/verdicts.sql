-- One row per post that was asked about, is still stored, and that X's answer mentions. Key: post_key.
-- In: asked (post_key), events (the answer's lines).
create temp table verdicts as
with understood as (
    select
        try_cast(id as bigint) as post_key,
        case
            when error is not null then null
            when 'scrub_geo' in (action, reason) then 'scrub_geo'
            when action = 'delete' then coalesce(reason, 'unavailable')
            when action = 'rehydrate' then 'edited'
        end as event
    from events
    where id = post_key::varchar
),

by_post as (
    select
        post_key,
        -- Why the post goes from the results, if it does.
        min((event <> 'deleted', event)) filter (event <> 'scrub_geo')[2] as reason,
        count(*) filter (event = 'scrub_geo') > 0 as loses_location,
        count(*) > count(event) as unclear
    from understood
    semi join asked using (post_key)
    semi join posts using (post_key)
    group by post_key
)

select by_post.*, hidden_posts.reason is not null as was_hidden
from by_post
left join hidden_posts using (post_key);

create temp table returning_posts as
select post_key
from hidden_posts
semi join asked using (post_key)
semi join posts using (post_key)
where $whole_answer and post_key not in (select post_key from verdicts where reason is not null or unclear);
