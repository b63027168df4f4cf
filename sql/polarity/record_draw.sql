-- Adds the posts in `incoming` to label_draws. A deeper draw raises the chances of the earlier ones too.
delete from label_draws where post_key in (select post_key from incoming);

update label_draws set cutoff = greatest(cutoff, (select max(cutoff) from incoming));

insert into label_draws select post_key, share, cutoff from incoming;
