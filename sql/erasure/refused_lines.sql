-- One row per line of a refused segment to delete. It is no JSON to rely on, so any id or handle in it counts.
with numbers as (
    select line, unnest(regexp_extract_all(message, '\d+')) as number from lines
),

handles as (
    select line, unnest(regexp_extract_all(message, '(?:RT @|"(?:username|screen_name)": ?")(\w+)', 1)) as handle from lines
),

marks as (
    select line, unnest([mark('post', number), mark('account', id_hash(number))]) as mark from numbers
    union all
    select line, mark('handle', handle_hash(handle)) from handles
)

select line from marks semi join blocks using (mark)
union
select line from numbers semi join deleted_posts on post_key = try_cast(number as bigint)
union
select line from lines where to_timestamp(?) < getvariable('cutoff')::timestamptz
