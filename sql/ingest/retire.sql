-- Withdraws what the imports in replaced left beside their posts, which merge withdraws.

-- A replaced import may have read its authors from the wrong columns.
create temp view versions as
from posts anti join post_versions using (post_key) union all from post_versions;

delete from author_links using (
    select author_id_hash, author_handle_hash from versions semi join replaced using (import_id)
    except
    select author_id_hash, author_handle_hash from versions anti join replaced using (import_id)
) as stale
where author_links.author_id_hash = stale.author_id_hash and author_links.author_handle_hash = stale.author_handle_hash;

-- The link of a forgotten account only says that another one's handle is shared.
delete from author_links
where author_id_hash = 'forgotten'
    and author_handle_hash not in (select author_handle_hash from author_links where author_id_hash <> 'forgotten');

-- The rows of a replaced import have all been read again, so its quarantine is out of date.
delete from quarantine where import_id in (select import_id from replaced);

update imports
set replaced_by = getvariable('import_id'), rows_repeated = rows_repeated + rows_quarantined, rows_quarantined = 0
where import_id in (select import_id from replaced);
