-- Merges one import into posts, and leaves one row in outcome: what that changed.
-- In: incoming (rows shaped as posts), removals, replaced (earlier imports of the same file).
insert into deleted_posts by name
from removals anti join deleted_posts using (post_key);

insert into author_links
select distinct author_id_hash, author_handle_hash
from incoming anti join author_links using (author_id_hash, author_handle_hash)
where author_id_hash is not null and author_handle_hash is not null;

create temp table refused as
select count(*) as rows_deleted from incoming semi join deleted_posts using (post_key);

delete from incoming where post_key in (select post_key from deleted_posts);

-- A location that its author removed does not come back with an older file.
update incoming
set (longitude, latitude, place, place_type, place_country, place_longitude, place_latitude) = null
where post_key in (select post_key from unlocated_posts);

-- The stored posts that may change. They leave posts here, and those that remain come back combined.
create temp table touched as
select post_key from posts semi join incoming using (post_key)
union
select post_key from posts semi join removals using (post_key)
union
select post_key from posts semi join replaced using (import_id)
union
select post_key from post_versions semi join replaced using (import_id);

insert into post_versions
from posts semi join touched using (post_key) anti join post_versions using (post_key);

delete from posts where post_key in (select post_key from touched);

delete from post_versions
where import_id in (select import_id from replaced) or post_key in (select post_key from removals);

-- Most posts come once, and need no combining.
create temp table repeated as
select post_key from incoming group by post_key having count(*) > 1;

create temp view repeats as from incoming semi join repeated using (post_key);

create temp view arrivals as
from incoming anti join repeated using (post_key)
union all by name
select *, getvariable('import_id') as import_id from combined(repeats);

insert into posts by name from arrivals anti join touched using (post_key);

insert into post_versions by name from arrivals semi join touched using (post_key);

create temp view touched_versions as from post_versions semi join touched using (post_key);

insert into posts by name select *, getvariable('import_id') as import_id from combined(touched_versions);

-- A single version says nothing that its post does not.
delete from post_versions
where import_id = getvariable('import_id')
    and post_key in (select post_key from touched_versions group by post_key having count(*) = 1);

-- A post without a usable id gives way to the same post with one: the same text at the same time
-- (some tools drop the seconds), and either the same author or a rounded form of the same id.
create temp macro minute_of(moment) as epoch_ms(moment) // 60000;

create temp table twins as
with arrived as (
    select min(created_at) - interval 1 minute as first, max(created_at) + interval 1 minute as last from incoming
),

nearby as not materialized (
    select posts.* from posts, arrived where created_at between first and last
),

loose as (
    select *, minute_of(created_at) as minute, epoch_ms(created_at) % 60000 = 0 as no_seconds from nearby where post_key < 0
),

exact as (
    select *, minute_of(created_at) as minute from nearby where post_key > 0 and text in (select text from loose)
),

-- Thousands may post one text at one time, so no join pairs them all.
crowds as (
    select
        text, minute, created_at, author_handle_hash is null as no_handle, author_id_hash is null as no_id,
        min(post_key) as lowest, max(post_key) as highest
    from exact
    group by all
),

matches as (
    select loose.*, exact.created_at as exact_time
    from loose join exact using (text, minute, author_handle_hash)
    union all
    select loose.*, exact.created_at
    from loose join exact using (text, minute, author_id_hash)
    where loose.author_handle_hash is null or exact.author_handle_hash is null
    union all
    select loose.*, crowds.created_at
    from loose join crowds using (text, minute)
    where (author_handle_hash is null or no_handle) and (author_id_hash is null or no_id)
        and try_cast(replace(post_id, ',', '.') as double) between lowest * (1 - 1e-5) and highest * (1 + 1e-5)
)

select distinct post_key, import_id = getvariable('import_id') as arrived
from matches
where created_at = exact_time or no_seconds;

delete from posts where post_key in (select post_key from twins);

delete from post_versions where post_key in (select post_key from twins);

create temp table outcome as
with kept as (
    select post_key from posts where import_id = getvariable('import_id')
)

select
    (select count(*) from kept anti join touched using (post_key)) as rows_new,
    rows_deleted,
    (select count(*) from touched anti join kept using (post_key))
        + (select count(*) from twins where not arrived) as posts_removed
from refused;
