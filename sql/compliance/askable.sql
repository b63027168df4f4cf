-- One row per stored post that X may be asked about. Key: post_key.
-- X can call an id that it never gave "deleted", so an imported id has to show that it is X's, and whole.
with imported as (
    select
        post_key,
        import_id,
        -- Since November 2010 an id holds its post's time. A file may give only the day, or a wrong zone.
        post_key >= 3e10 and abs((post_key >> 22) + 1288834974657 - epoch_ms(created_at)) < 2 * 86400000 as holds_its_time,
        -- Rounding keeps the time. Spreadsheets and JavaScript leave zeros, and pandas a binary number.
        post_key % 100 = 0 as ends_in_zeros,
        post_key > 2 ^ 53 and post_key::double::hugeint = post_key as fits_a_double
    from posts
    where $imported and origin = 'file' and post_key > 0
),

-- Any of these can be chance in one id, so the rest of its file decides.
files as (
    select
        import_id,
        avg(holds_its_time::integer) >= 0.5 as from_x,
        avg(ends_in_zeros::integer) > 0.1 as cut,
        avg(fits_a_double::integer) > 0.8 as binary_rounded
    from imported
    where post_key >= 3e10
    group by import_id
)

select post_key from posts where origin <> 'file' and post_key > 0
union all
select post_key
from imported
join files using (import_id)
where from_x and holds_its_time and post_key % 10000 <> 0
    and not (cut and ends_in_zeros) and not (binary_rounded and fits_a_double)
