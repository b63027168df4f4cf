-- Into found, one row per JSON record in source, or per post where the record is an envelope: a page,
-- a stream message, a capture. The variables list the paths to read; the selection names them as fields.
insert into found by name
with records as (
    select
        line,
        try(json_extract_string(
            decode(record),
            getvariable('paths') || ['$.includes.users', '$.includes.places'] || getvariable('envelopes')
        )) as cells
    from source
),

envelopes as (
    select
        line,
        cells,
        cells[len(getvariable('paths')) + 1] as users,
        cells[len(getvariable('paths')) + 2] as places,
        list_filter(
            cells[len(getvariable('paths')) + 3:], lambda inside: inside ^@ '{{' or inside ^@ '[{{'
        )[1] as inside
    from records
),

includes as (
    select
        line,
        inside is not null as enclosed,
        case when inside is null then cells end as cells,
        try(json_transform(users, '[{{"id": "varchar", "username": "varchar", "location": "varchar"}}]')) as users,
        try(json_transform(places, '[{{
            "id": "varchar", "full_name": "varchar", "place_type": "varchar", "country_code": "varchar",
            "geo": {{"bbox": "varchar"}}
        }}]')) as places,
        unnest(case when inside ^@ '[' then coalesce(try(json_extract_string(inside, '$[*]')), [inside]) else [inside] end) as post
    from envelopes
),

posts as (
    select line, enclosed, users, places, cells is null as unreadable, {selection}
    from (
        select * replace (coalesce(cells, try(json_extract_string(post, getvariable('paths')))) as cells)
        from includes
    )
),

expanded as (
    select
        * exclude (users, places),
        list_filter(users, lambda item: item.id = author_id)[1] as included_user,
        list_filter(places, lambda item: item.id = place_id)[1] as included_place
    from posts
)

select
    case when unreadable then 'not valid JSON' end as problem,
    * exclude (enclosed, unreadable, included_user, included_place) replace (
        coalesce(from_api, case when enclosed and author_id is not null then id end) as from_api,
        coalesce(handle, included_user.username) as handle,
        coalesce(user_location, included_user.location) as user_location,
        coalesce(place, included_place.full_name) as place,
        coalesce(place_type, included_place.place_type) as place_type,
        coalesce(place_country, included_place.country_code) as place_country,
        coalesce(box, included_place.geo.bbox) as box
    )
from expanded
