-- One row per label with its text, in an order that follows from the content.
-- A sampled post's weight is its share over its chance, scaled so that most weigh 1. Once a draw has
-- taken every post, the chances are all 1.
select
    coalesce(labels.text, posts.text) as text,
    label,
    post_key,
    if(isinf(cutoff), share, greatest(1, share * cutoff)) as weight,
    file,
    batch,
    in_use
from labels
left join label_draws using (post_key)
left join posts using (post_key)
where coalesce(labels.text, posts.text) is not null
    -- A hidden post's label waits for its return, whether it names the post or quotes it.
    and coalesce(labels.text, posts.text) not in (select text from posts semi join hidden_posts using (post_key))
order by all
