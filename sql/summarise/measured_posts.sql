-- One row per classified post, in order, as numbers. A post with no topic gets the number after the last.
with authors as (
    -- Numbered by their first post, because `voice` changes with the pseudonym key.
    select voice, min(position) as author
    from analysed_posts
    group by voice
)

select
    cell,
    author,
    coalesce(topic, (select count(*) from topics))::integer as topic,
    class_number(polarity)::tinyint as polarity
from analysed_posts
join authors using (voice)
join cells using (city, month)
join post_polarity using (position)
left join post_topics using (position)
left join numbered_topics using (topic_id)
order by position
