-- One row per point of the ROC and precision-recall curves. Key: (measured_on, class, threshold).
create table results.classifier_curves as
select measured_on, real_posts, class, threshold, recall, false_positive_rate, precision
from classifier_curves
order by measured_on, class, threshold;

comment on table results.classifier_curves is 'One row per point of the ROC and precision-recall curves.';
comment on column results.classifier_curves.measured_on is
    'invented starter posts, your labels, or your random sample; always out of fold.';
comment on column results.classifier_curves.real_posts is
    'False for invented posts, whose scores say nothing of accuracy on real ones.';
comment on column results.classifier_curves.class is 'The class that is set against the rest.';
comment on column results.classifier_curves.threshold is
    'A post counts as this class from this probability up.';
comment on column results.classifier_curves.recall is
    'The share of the class that counts: the true positive rate.';
comment on column results.classifier_curves.false_positive_rate is
    'The share of the other posts that counts.';
comment on column results.classifier_curves.precision is
    'Of the posts that count, the share in the class; null if none counts.';
