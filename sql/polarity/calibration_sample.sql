-- One row per analysed post that was labelled on a sample sheet, with out-of-fold probabilities. Key: position.
select position, label, weight, p_negative, p_neutral, p_positive
from held_out_labels
join analysed_posts using (post_key)
order by position
