-- One row for each of the classifier's 20 most confident mistakes.
select text[:600] as text, label, predicted
from misclassified_posts
order by confidence desc, text
limit 20
