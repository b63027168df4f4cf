-- One row per set of labelled posts, label and prediction.
select measured_on, real_posts, label, predicted, posts
from classifier_confusion
