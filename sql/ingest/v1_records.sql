-- Into found, one row per JSON record in source. One that is no API v1.1 post waits for json_records.
insert into found by name
select line, {selection}, case when from_api is null or "text" is null then record end as postponed
from (
    select line, record, try(json_extract_string(decode(record), getvariable('paths'))) as cells from source
)
