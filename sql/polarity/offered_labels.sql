-- One row per distinct label in `incoming` that can be kept: a sheet's post must be one that was drawn here.
create or replace temp table offered_labels as
select distinct text, post_key, label
from incoming
where post_key is null or post_key in (select post_key from label_draws semi join posts using (post_key))
