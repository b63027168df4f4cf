-- One row per set of labelled posts and class.
select measured_on, class, posts, round(precision, 3) as precision, round(recall, 3) as recall, round(f1, 3) as f1
from classifier_scores
