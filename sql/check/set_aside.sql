-- Takes the posts that failed a check out of the analysis.
update clean_posts set status = 'set_aside' where post_key in (select post_key from set_aside)
