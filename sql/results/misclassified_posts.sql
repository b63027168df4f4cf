-- One row per each of the 100 labelled posts that the classifier got most confidently wrong.
create table results.misclassified_posts as
with predicted as (
    select
        post_key,
        text,
        label,
        greatest(p_negative, p_neutral, p_positive) as confidence,
        case confidence when p_negative then 'negative' when p_neutral then 'neutral' else 'positive' end as predicted
    from held_out_labels
)

select post_id, predicted.text, label, predicted, confidence
from predicted
left join named_posts using (post_key)
where predicted <> label
order by confidence desc, predicted.text, label, post_key
limit 100;

comment on table results.misclassified_posts is 'One row per each of the 100 posts that you labelled and the classifier got most confidently wrong, out of fold. Private.';
comment on column results.misclassified_posts.post_id is 'The source''s id. Null for a label that did not come from a sample sheet.';
comment on column results.misclassified_posts.text is 'As the source gave it.';
comment on column results.misclassified_posts.label is 'The label that you gave it.';
comment on column results.misclassified_posts.predicted is 'What the classifier said.';
comment on column results.misclassified_posts.confidence is 'The probability that it gave to that answer.';
