-- One row: the stored posts that may be an author's, though a block on $account or $handle cannot tell.
with linked as (
    from people where account is not null and handle is not null
),

shared as (
    select handle from linked group by handle having count(*) > 1 and bool_or(account = $account::varchar)
)

select
    count(*) filter (author_handle_hash is null and author_id_hash is not null and author_id_hash not in (select account from linked)),
    count(*) filter (
        author_id_hash is null and author_handle_hash is not null and author_handle_hash not in (select handle from linked)
        and $handle::varchar is null and not exists (from linked where account = $account::varchar)
    ),
    count(*) filter (author_id_hash is null and author_handle_hash is null),
    coalesce(list(distinct author_handle_hash) filter (author_id_hash is null and author_handle_hash in (from shared)), [])
from posts
