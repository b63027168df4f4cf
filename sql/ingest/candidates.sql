-- One row per row read: the columns of posts, or the problem that keeps it out.
create table candidates as
with file as (
    select
        rounding(id) as ids,
        rounding(author_id) as author_ids,
        -- Hardly any account on X has so short an id, so this file numbers its authors itself.
        max(strlen(author_id)) <= 6 and count(distinct author_id) filter (strlen(author_id) <= 6) >= 10 as own_numbers
    from dated
    where from_api is null
),

-- However rare rounding is in the file, an id that two different posts share has lost digits.
shared_ids as (
    select id, true as shared
    from dated
    where from_api is null and cut_to(id, 15)
    group by id
    having count(distinct (written, handle, left(text, 40))) > 1
),

-- An archive that came without account.js is known by its first post.
owner as (
    select coalesce($owner_id, 'archive ' || min(try_cast(id as bigint))) as owner_id
    from dated
    where $is_archive
),

read as (
    select
        * replace (
            case when $escaped_newlines then replace(unescaped(text), '\n', chr(10)) else unescaped(text) end as text,
            coalesce(handle, $owner_handle) as handle
        ),
        case when $day_first then day_first else month_first end as clock,
        case
            when coalesce(east, $east) is null then timezone($zone, clock)
            else make_timestamptz(epoch_us(clock) - 60000000::bigint * coalesce(east, $east))
        end as moment,
        case when id is not null and from_api is null then shared or is_rounded(id, ids) end as rounded,
        case
            when from_api is not null then coalesce(author_id, case when $is_archive then owner_id end)
            -- Such a number, or a filler such as 0, would tie this handle to strangers.
            when handle is not null and (own_numbers or not regexp_matches(author_id, '^[^-].*[1-9]|^[1-9]')) then null
            when not is_rounded(author_id, author_ids) then author_id
        end as trusted_author_id,
        coalesce(
            point(degrees(longitude), degrees(latitude)),
            point(numbers(lon_lat)[1], numbers(lon_lat)[2]),
            case when regexp_matches(geojson, 'Point|longitude.*latitude')
                then point(numbers(geojson)[1], numbers(geojson)[2])
            end,
            point(numbers(present(lat_lon))[2], numbers(present(lat_lon))[1])
        ) as position,
        numbers(box) as corners,
        numbers(box_by_axis) as axes
    from dated left join shared_ids using (id), file, owner
),

derived as (
    select
        *,
        -- Below ten digits, an id that X did not write may be a row number.
        case when rounded is not true and try_cast(id as bigint) >= case when from_api is null then 1e10 else 1 end
            then id::bigint
        end as exact_id,
        text ^@ 'RT @' as says_retweet,
        -- Tables fill the retweeted id of other posts with 0, -1 or False.
        says_retweet or coalesce(
            not regexp_full_match(present(retweeted_post), '(?i)(0|-1)([.,]0)?|false|falso|no|-'), false
        ) or coalesce(regexp_matches(
            trim(is_retweet), '(?i)^(true|t|1|1\.0|yes|s[ií]|verdadero|re(tweet|post)(ed)?)$|type\W+re(tweet|post)ed'
        ), false) as retweet,
        case
            when corners is not null then point(middle(corners[1:-1:2]), middle(corners[2:-1:2]))
            when axes is not null then point(middle(axes[1:4]), middle(axes[5:8]))
        end as centre
    from read
),

keyed as (
    select
        *,
        case
            when problem is not null then problem
            when text is null or not regexp_matches(text, '[^\s\pZ]') then 'no text'
            when strlen(text) > 200000 then 'text too long'
            when moment is null then case when present(written) is null then 'no date' else 'unreadable date' end
            when moment < timestamptz '2006-03-01' then 'date before March 2006'
            when moment > $latest then 'date in the future'
        end as reason,
        coalesce(exact_id, -1 - (md5_number(concat_ws(
            chr(31), coalesce(id, ''),
            -- An id rounded to 15 digits still holds its time to the millisecond.
            case when rounded and strlen(rtrim(id, '0')) > 13 then 0 else epoch_ms(moment) // 1000 end,
            coalesce(lower(ltrim(handle, '@')), trusted_author_id, ''), composed(trim(replace(text, chr(13), '')))
        )) >> 65)::bigint) as post_key
    from derived
)

select
    line,
    reason,
    post_key,
    coalesce(id, 'h' || lower(to_hex(-post_key))) as post_id,
    make_timestamptz(epoch_us(moment) // 1000000 * 1000000) as created_at,
    text,
    lower(present(lang)) as lang,
    retweet as is_retweet,
    case when trusted_author_id is not null then id_hash(trusted_author_id) end as author_id_hash,
    case when ltrim(handle, '@') <> '' then handle_hash(handle) end as author_handle_hash,
    position[1] as longitude,
    position[2] as latitude,
    coalesce(present(place), member(place, 'full_name|fullName')) as place,
    lower(coalesce(present(place_type), member(place, 'place_type'))) as place_type,
    upper(coalesce(case when strlen(place_country) = 2 then present(place_country) end, member(place, 'country_code|countryCode'))) as place_country,
    centre[1] as place_longitude,
    centre[2] as place_latitude,
    coalesce(present(user_location), member(author, 'location')) as user_location,
    case when retweet and (from_api is not null or own_numbers is not true) then id_hash(
        nullif(regexp_extract(plain_id(coalesce(retweeted_id, case when says_retweet then first_mention_id end)), '^[1-9]\d*$'), '')
    ) end as retweeted_id_hash,
    case when retweet then handle_hash(
        coalesce(present(retweeted_handle), nullif(regexp_extract(text, '^RT @(\w+)', 1), ''))
    ) end as retweeted_handle_hash,
    case when exact_id is not null and contains(edits, ',') then
        list_filter(try_cast(regexp_extract_all(edits, '\d+') as bigint[]), lambda earlier: earlier < exact_id)
    end as replaces
from keyed
