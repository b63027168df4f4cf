-- Takes the posts that failed a check out of the analysis, and remembers the others.
update clean_posts set status = 'set_aside' where post_key in (select post_key from set_aside);

insert into passed_posts select post_key, row_key from unchecked anti join set_aside using (post_key);
