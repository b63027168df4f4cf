-- One row per post drawn for labelling, shuffled so that any part of the sheet is random too. Key: post_key.
-- Priority sampling: a post's fixed random number over its share, lowest first. Each author thus has the
-- same chance in a city and month, and a second sheet carries on where the first stopped.
with shares as (
    select post_key, 1 / count(*) over (partition by voice, city, month) as share
    from analysed_posts
),

lowest as (
    select post_key, share, md5_number_upper(concat('draw', $seed, ':', post_key)) / 2 ^ 64 / share as priority
    from shares
    anti join undrawable using (post_key)
    order by priority, post_key
    limit $size + 1
),

-- The first post left out sets the cutoff; with none left out, every post was certain.
drawn as (
    select post_key, share, if(count(*) over () > $size, max(priority) over (), 'infinity') as cutoff
    from lowest
    qualify row_number() over (order by priority, post_key) <= $size
)

select post_key, share, cutoff, text
from drawn
join stored_posts using (post_key)
order by md5(concat('shuffle', $seed, ':', post_key))
