-- One row per each of the 100 sampled posts that the classifier got most confidently wrong.
create table results.misclassified_posts as
with predicted as (
    select
        position,
        label,
        greatest(p_negative, p_neutral, p_positive) as confidence,
        case confidence when p_negative then 'negative' when p_neutral then 'neutral' else 'positive' end as predicted
    from calibration_sample
)

select post_id, text, label, predicted, confidence
from predicted
join analysed_texts using (position)
where predicted <> label
order by confidence desc, position
limit 100;

comment on table results.misclassified_posts is 'One row per each of the 100 posts from your sample sheets that the classifier got most confidently wrong, out of fold. Private.';
comment on column results.misclassified_posts.post_id is 'The source''s id.';
comment on column results.misclassified_posts.text is 'As the source gave it.';
comment on column results.misclassified_posts.label is 'The label that you gave it.';
comment on column results.misclassified_posts.predicted is 'What the classifier said.';
comment on column results.misclassified_posts.confidence is 'The probability that it gave to that answer.';
