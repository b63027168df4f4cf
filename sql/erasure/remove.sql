-- Takes the stored posts in `gone` out of the counts, and leaves their keys for the files to be cleared of.
update imports
set posts_removed = posts_removed + lost.posts
from (select import_id, count(*) as posts from posts semi join gone using (post_key) group by import_id) as lost
where imports.import_id = lost.import_id;

insert into erasures select now(), getvariable('reason'), count(*) from gone having count(*) > 0;

insert into erased_sources
select file from imports
where import_id in (select import_id from all_versions semi join gone using (post_key) where origin = 'file');

-- An error may have quoted one of them.
update runs
set message = 'Its message was erased, as it may have quoted an erased post.'
where status = 'failed' and exists (
    from posts semi join gone using (post_key)
    where getvariable('reason') = 'forgotten' or contains(message, left(text, 20))
);

create or replace temp table bereft as
select distinct author_handle_hash from posts semi join gone using (post_key) where author_handle_hash is not null;

delete from posts where post_key in (from gone);

delete from author_links
where author_handle_hash in (
    select author_handle_hash from bereft
    except
    select author_handle_hash from all_versions anti join gone using (post_key)
    except
    select author_links.author_handle_hash from author_links semi join posts using (author_id_hash)
);
