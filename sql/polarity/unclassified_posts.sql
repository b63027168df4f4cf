-- Drops the answers of any model but the one in the variable model_key.
delete from post_chances where model_key <> getvariable('model_key');

-- One row per analysed post that is left without an answer. Key: post_key.
create or replace temp table unclassified_posts as
select post_key, getvariable('model_key') as model_key
from analysed_posts
anti join post_chances using (post_key);
