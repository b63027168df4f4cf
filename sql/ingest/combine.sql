-- Macro: one row per post_key in a table of versions. Each field takes the greatest value by an order
-- on content alone, so neither the order of the versions nor their grouping can change the result.

-- X ends a cut text with an ellipsis and a link, which can make it longer than the whole one.
create temp macro is_whole(text) as not regexp_matches(text, '… https?://\S+$');

create temp macro combined(versions) as table
with best as (
    select
        post_key,
        max(post_id) as post_id,
        -- The time nearest to the one inside the id.
        min((abs(epoch_ms(created_at) - try_cast(post_id as double) / 4194304 - 1288834974657), created_at))[2] as created_at,
        max((is_whole(text), strlen(rtrim(text, '….')), text))[3] as text,
        max(lang) as lang,
        bool_or(is_retweet) as is_retweet,
        max(author_id_hash) as author_id_hash,
        max(author_handle_hash) as author_handle_hash,
        unnest(max({longitude: longitude, latitude: latitude}) filter (longitude is not null)),
        unnest(max({
            detail: (place is not null, place_type is not null, place_country is not null, place_longitude is not null),
            place: place, place_type: place_type, place_country: place_country,
            place_longitude: place_longitude, place_latitude: place_latitude
        })),
        max(user_location) as user_location,
        unnest(max({origin: origin, collection: collection})),
        max(retweeted_id_hash) as retweeted_id_hash,
        max(retweeted_handle_hash) as retweeted_handle_hash
    from query_table(versions)
    group by post_key
)

select * exclude (detail) from best;
