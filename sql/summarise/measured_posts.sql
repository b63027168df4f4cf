-- One row per classified post, in order, as numbers. Only sampled posts have a label and a weight.
with authors as (
    -- Numbered by their first post, because `voice` changes with the pseudonym key.
    select voice, min(position)::bigint as author
    from analysed_posts
    group by voice
)

select
    cell::bigint as cell,
    author,
    coalesce(topic, (select count(*) from topics)) as topic,
    class_number(polarity) as polarity,
    -- The classifier has learned from the sampled posts, so their out-of-fold probabilities stand in.
    coalesce(sampled.p_negative, post_polarity.p_negative) as p_negative,
    coalesce(sampled.p_neutral, post_polarity.p_neutral) as p_neutral,
    coalesce(sampled.p_positive, post_polarity.p_positive) as p_positive,
    class_number(sampled.label) as label,
    sampled.weight
from analysed_posts
join authors using (voice)
join cells using (city, month)
join post_polarity using (position)
left join post_topics using (position)
left join numbered_topics using (topic_id)
left join calibration_sample as sampled using (position)
order by position
