-- One row per cause in `hits`, with its posts. Each post counts once, under its most direct cause.
select cause, count(*)
from (
    select arg_min(cause, list_position(['post', 'author', 'copy', 'retweet'], cause)) as cause from hits group by post_key
)
group by cause
