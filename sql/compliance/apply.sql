-- Applies the verdicts. A deleted post is only hidden here: its row says that it is to be erased.
create temp table newly_unlocated as
select post_key from verdicts anti join unlocated_posts using (post_key) where loses_location;

-- As after an erasure, the next run then drops the old results even if it fails, and rewrites the files.
insert into pending_erasures (post_key)
select post_key from verdicts where reason is not null and not was_hidden
union
from newly_unlocated;

delete from hidden_posts
where post_key in (from returning_posts)
    or post_key not in (select post_key from posts)
    or exists (from verdicts where verdicts.post_key = hidden_posts.post_key and verdicts.reason <> hidden_posts.reason);

insert into hidden_posts
select post_key, reason from verdicts anti join hidden_posts using (post_key) where reason is not null;

insert into unlocated_posts from newly_unlocated;

update posts
set (longitude, latitude, place, place_type, place_country, place_longitude, place_latitude) = null
where post_key in (from newly_unlocated);

update post_versions
set (longitude, latitude, place, place_type, place_country, place_longitude, place_latitude) = null
where post_key in (from newly_unlocated);
