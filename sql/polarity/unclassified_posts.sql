-- One row per analysed post that the model in the variable model_key has not classified. Key: position.
delete from post_chances as kept
where model_key <> getvariable('model_key')
    or not exists (from clean_texts where post_key = kept.post_key and text_key = kept.text_key);

create or replace temp table unclassified_posts as
select
    row_number() over (order by post_key) - 1 as position,
    post_key,
    text_key,
    getvariable('model_key') as model_key
from analysed_posts
anti join post_chances using (post_key)
join clean_texts using (post_key);
