-- One row per stored post, with its city, its month and whether it counts. Key: post_key.
with placed as (
    select
        post_key,
        created_at,
        timezone($timezone, created_at)::date as day,
        date_trunc('month', day)::date as month,
        city,
        city_source,
        -- The unit that weighs one. It depends on the pseudonym key, so nothing may be ordered by it.
        if(author is null, hash(post_key), hash(author)) as voice,
        author is not null as has_author,
        words,
        wording_key,
        coalesce(regexp_extract(lang, '^[a-z]+'), '') as language_tag,
        case
            when is_retweet then 'retweet'
            when language_tag in ('es', 'spa', 'esp', 'sp') then 'analysed'
            -- X's tags for "undetermined" and for posts of only links, hashtags or mentions name no language.
            when regexp_full_match(language_tag, '[a-z]{2,3}')
                and not regexp_full_match(language_tag, 'und|unk|un|nd|zxx|art|q..')
                then 'other_language'
            when looks_foreign then 'other_language'
            else 'analysed'
        end as status
    from stored_posts
    left join clean_texts using (post_key)
    join location_cities using (location_key)
),

campaigns as (
    select month, wording_key, arg_min(post_key, (created_at, post_key)) as first_post
    from placed
    where status = 'analysed' and words >= 6
    group by month, wording_key
    having count(distinct voice) >= 5
)

select
    post_key,
    day,
    month,
    city,
    city_source,
    voice,
    has_author,
    if(status = 'analysed' and post_key <> first_post, 'campaign', status) as status
from placed
left join campaigns using (month, wording_key)
