-- One row per point of a class's ROC and precision-recall curves. Key: (class, threshold).
select class, threshold, recall, false_positive_rate, precision
from classifier_curves
semi join scores using (measured_on)
order by class, threshold
