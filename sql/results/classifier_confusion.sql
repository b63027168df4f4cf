-- One row per set of labelled posts, label and prediction. Key: (measured_on, label, predicted).
create table results.classifier_confusion as
select measured_on, real_posts, label, predicted, posts
from classifier_confusion
order by measured_on, label, predicted;

comment on table results.classifier_confusion is 'One row per set of labelled posts, label and prediction.';
comment on column results.classifier_confusion.measured_on is
    'invented starter posts, your labels, or your random sample; always out of fold.';
comment on column results.classifier_confusion.real_posts is
    'False for invented posts, whose scores say nothing of accuracy on real ones.';
comment on column results.classifier_confusion.label is 'The label that the posts were given.';
comment on column results.classifier_confusion.predicted is 'What the classifier said.';
comment on column results.classifier_confusion.posts is 'How many.';
