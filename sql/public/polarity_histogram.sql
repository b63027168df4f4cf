-- One row per band of scores and polarity. None while every month is withheld, or it would give their shares away.
select score_from, score_to, polarity, posts
from polarity_histogram
where exists (select 1 from month_polarity where withheld is null)
