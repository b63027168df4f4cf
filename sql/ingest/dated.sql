-- One row per record in found that is no notice, with its ids in plain form and its date's readings.
create view unread as
with joined as (
    select
        *,
        case
            when contains("time", ':') and not contains(day_alone(created_at), ':')
                then day_alone(created_at) || ' ' || regexp_extract("time", '\d\d?:\d\d.*')
            when regexp_matches("time", '(?i)^\d\d?([.h]\d\d\b|\pZ?[ap]\.?\pZ?m)') and not contains(day_alone(created_at), ':')
                then day_alone(created_at) || ' ' || "time"
            else created_at
        end as written
    from found
    where text is not null or coalesce(deleted_id, notice) is null
)

select *, ends_with(written, '.000Z') or contains(written, ' +0000 ') as plainly_utc, common_time(written) as common
from joined;

-- Taking a date apart is slow, so each spelling is read once.
create table rare_times as
with spellings as (
    select distinct written from unread where common is null
),

plain as (
    select written, regexp_replace(lower(left(written, 100)), '[\pZ\s]+', ' ', 'g') as plain from spellings
),

clocked as (
    select written, with_colons(plain) as clocked from plain
),

parts as (
    select written, split_time(clocked) as parts from clocked
),

measures as (
    select written, unnest(measure_time(parts)) from parts
)

select written, order_time(numbers, month, seconds, east) as rare from measures;

create view dated as
with readings as (
    select *, unnest(coalesce(common, rare))
    from unread left join rare_times using (written)
)

select
    * replace (
        plain_id(id) as id,
        coalesce(text, links) as text,
        -- A column called author or user holds ids in some files, handles in others.
        coalesce(
            plain_id(author_id),
            member(author, 'id_str'),
            case when regexp_full_match(author, '\d[\d.,]*([eE]\+\d+)?') then plain_id(author) end
        ) as author_id,
        coalesce(
            present(handle),
            member(author, 'screen_name|username'),
            case when not regexp_full_match(author, '\d[\d.,]*([eE]\+\d+)?') then present(author) end
        ) as handle
    )
from readings;
