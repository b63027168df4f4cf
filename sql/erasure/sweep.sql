-- Finds `hits`: the stored posts that the new blocks match.
create or replace temp table new_blocks as from blocks where not swept;

update blocks set swept = true where not swept;

create or replace temp table hits as from blocked(all_versions, new_blocks);
