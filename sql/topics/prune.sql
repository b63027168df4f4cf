-- Leaves the lineage of the published runs, and the profiles of the last one that had topics.
delete from topic_lineage
where run_id not in (select run_id from runs where status = 'published');

delete from topic_profiles
where run_id is distinct from (select max(run_id) from topic_lineage);
