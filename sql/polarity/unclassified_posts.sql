-- One row per analysed post that the model in the variable model_key has not classified. Key: post_key.
delete from post_chances where model_key <> getvariable('model_key');

create or replace temp table unclassified_posts as
select post_key, getvariable('model_key') as model_key
from analysed_posts
anti join post_chances using (post_key);
