-- Remembers the words of the posts that an import deletes or replaces, and finds `gone`, the stored ones.
-- The merge then takes those out.
create or replace temp table originals as
from posts semi join removals using (post_key)
union all by name
from incoming semi join removals using (post_key) anti join deleted_posts using (post_key);

insert into blocks (kind, mark, account_mark, handle_mark)
from blocks_of(originals) except select kind, mark, account_mark, handle_mark from blocks;

create or replace temp table gone as select post_key from posts semi join removals using (post_key);
