-- Blocks the posts in `hits`, whose rows are in the view `candidates`.
-- The words of copies and retweets are not added, or each would reach further than the last.
-- But a retweet whose text does not say that it is one could not be known in another file.
create or replace temp table originals as
from candidates
semi join hits on hits.post_key = candidates.post_key
    and (cause in ('post', 'author') or (cause = 'retweet' and not text ^@ 'RT @'));

insert into blocks (kind, mark, account_mark, handle_mark)
(
    from blocks_of(originals)
    union
    select 'post', mark('post', post_key), null, null
    from (select post_key from hits union select post_key from deleted_posts where replaced_by in (select post_key from hits))
)
except
select kind, mark, account_mark, handle_mark from blocks;

delete from deleted_posts where replaced_by in (select post_key from hits);
