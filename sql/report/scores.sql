-- One row per class, on the set of labelled posts that says most about the user's own. Key: class.
select measured_on, real_posts, class, posts, accuracy, precision, recall, f1, roc_auc, pr_auc
from classifier_scores
qualify rank() over (order by measured_on = 'your random sample' desc, real_posts desc, measured_on) = 1
order by class = 'all', class
