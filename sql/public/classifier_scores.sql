-- One row per set of labelled posts and class.
select measured_on, real_posts, class, posts, accuracy, precision, recall, f1, roc_auc, pr_auc
from classifier_scores
