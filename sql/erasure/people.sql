-- One row per account and handle that the warehouse knows, alone or together.
create or replace temp table people as
select author_id_hash as account, author_handle_hash as handle from all_versions
union
select retweeted_id_hash, retweeted_handle_hash from all_versions where is_retweet
union
from author_links
