-- One row per classified post, in order: its probability of each class.
-- The classifier has learned from the sampled posts, so their out-of-fold probabilities stand in.
select
    coalesce(sampled.p_negative, post_polarity.p_negative) as negative,
    coalesce(sampled.p_neutral, post_polarity.p_neutral) as neutral,
    coalesce(sampled.p_positive, post_polarity.p_positive) as positive
from post_polarity
left join calibration_sample as sampled using (position)
order by position
