-- Extends the blocks on authors to the other ids and handles that the view `accounts` ties them to.
create or replace temp table marked as
select *, mark('account', author_id_hash) as account, mark('handle', author_handle_hash) as handle from accounts;

insert into blocks (kind, mark)
select distinct 'account', account
from marked
semi join blocks as holder on holder.kind = 'holder' and holder.mark = handle
anti join blocks as known on known.kind = 'account' and known.mark = account;

-- Whoever takes the handle after its known account is someone else.
delete from blocks where kind = 'holder' and mark in (select handle from marked);

delete from marked where account not in (select mark from blocks where kind = 'account');

insert into blocks (kind, mark)
select distinct 'handle', handle
from marked
anti join blocks on kind = 'handle' and mark = handle
anti join (
    from (from accounts union all from author_links)
    where author_id_hash <> 'forgotten' and author_id_hash not in (select author_id_hash from marked)
) using (author_handle_hash);

-- A handle that another account held too must not now seem to be that one's alone.
update author_links set author_id_hash = 'forgotten' where author_id_hash in (select author_id_hash from marked);

delete from author_links
where author_handle_hash in (
    select author_handle_hash from author_links semi join marked using (author_handle_hash)
    group by all having bool_and(author_id_hash = 'forgotten')
);
