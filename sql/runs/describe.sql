-- Notes what the run in progress found, and copies the record for its release.
update runs
set
    finished_at = now(),
    posts_analysed = (select count(*) from workbench.analysed_posts),
    k = (select nullif(count(*), 0) from workbench.topics),
    message = (select note from workbench.topic_note)
where status = 'running';

create or replace table workbench.runs as
select * replace (if(status = 'running', 'published', status) as status) from runs;
