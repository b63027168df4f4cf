-- One row per label and prediction. Key: both.
select label, predicted, posts, coalesce(posts / nullif(sum(posts) over (partition by label), 0), 0) as share
from classifier_confusion
semi join scores using (measured_on)
order by label, predicted
