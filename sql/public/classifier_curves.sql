-- One row per point of the ROC and precision-recall curves.
select measured_on, real_posts, class, threshold, recall, false_positive_rate, precision
from classifier_curves
