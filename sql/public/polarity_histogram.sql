-- One row per band of scores and polarity.
select score_from, score_to, polarity, posts
from polarity_histogram
