-- Finds `gone`, the stored posts from before the cutoff, and deletes the labels that quote only them.
create or replace temp table gone as select post_key from posts where created_at < getvariable('cutoff');

insert or replace into expired_imports
select distinct import_id, getvariable('cutoff') from all_versions semi join gone using (post_key) where origin = 'file';

delete from labels
where rowid in (
    select labels.rowid
    from (from posts where created_at < getvariable('cutoff')) as old
    join (select rowid, text from labels where text is not null) as labels on squeezed(labels.text) = squeezed(old.text)
    anti join (from posts where created_at >= getvariable('cutoff')) as kept on kept.text = labels.text
);

-- Time whose posts are gone is no longer covered. By whole days, so that a second run finds nothing new.
delete from collection_periods where ended_at <= date_trunc('day', getvariable('cutoff'));

update collection_periods
set started_at = date_trunc('day', getvariable('cutoff'))
where started_at < date_trunc('day', getvariable('cutoff'));
