-- One row per set of labelled posts and class. Key: (measured_on, class).
create table results.classifier_scores as
select measured_on, real_posts, class, posts, accuracy, precision, recall, f1, roc_auc, pr_auc
from classifier_scores
order by measured_on, class = 'all', class;

comment on table results.classifier_scores is 'One row per set of labelled posts and class.';
comment on column results.classifier_scores.measured_on is
    'invented starter posts, your labels, or your random sample; always out of fold.';
comment on column results.classifier_scores.real_posts is
    'False for invented posts, whose scores say nothing of accuracy on real ones.';
comment on column results.classifier_scores.class is
    'negative, neutral, positive, or all: the mean over the classes that have labels.';
comment on column results.classifier_scores.posts is 'Posts with this label.';
comment on column results.classifier_scores.accuracy is
    'The share classified rightly; for a class, as that class or not.';
comment on column results.classifier_scores.precision is
    'Of the posts classified as this class, the share labelled so; 0 if there are none.';
comment on column results.classifier_scores.recall is
    'Of the posts with this label, the share classified so.';
comment on column results.classifier_scores.f1 is
    'The harmonic mean of precision and recall; for all, macro-F1.';
comment on column results.classifier_scores.roc_auc is
    'The area under the ROC curve, this class against the rest.';
comment on column results.classifier_scores.pr_auc is
    'The area under the precision-recall curve, as average precision.';
