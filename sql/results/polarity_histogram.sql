-- One row per band of scores and polarity. Key: (score_from, polarity).
create table results.polarity_histogram as
with banded as (
    select greatest(-10, least(9, floor(10 * (p_positive - p_negative)))) as band, polarity::varchar as polarity
    from post_polarity
)

select band / 10 as score_from, (band + 1) / 10 as score_to, polarity, count(*) as posts
from banded
group by band, polarity
order by band, polarity;

comment on table results.polarity_histogram is 'One row per band of scores and polarity. A post''s score is its probability of being positive minus that of being negative.';
comment on column results.polarity_histogram.score_from is 'Where the band starts, from -1.';
comment on column results.polarity_histogram.score_to is 'Where it ends, up to 1.';
comment on column results.polarity_histogram.polarity is 'negative, neutral or positive, as classified.';
comment on column results.polarity_histogram.posts is 'Analysed posts.';
