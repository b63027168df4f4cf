-- Into found, one row per JSON record in source, by the few paths of one version of X's API.
-- A record that they do not fit is postponed for json_records.
insert into found by name
select
    line,
    {selection},
    case
        when from_api is null or "text" is null or author_id is null
            -- The last two paths are the ids of the first user and place that a v2 message includes.
            or cells[-2] <> author_id or (cells[-1] is not null and cells[-1] is distinct from place_id)
        then record
    end as postponed
from (
    select
        line,
        record,
        try(json_extract_string(
            decode(record), getvariable('paths') || ['$.includes.users[0].id', '$.includes.places[0].id']
        )) as cells
    from source
)
