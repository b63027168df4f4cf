-- One row: the workspace at a glance.
select
    (select count(*) from posts) as posts,
    (select count(*) from posts semi join hidden_posts using (post_key)) as hidden,
    (select count(*) from quarantine) as quarantined,
    (select strftime(min(created_at), '%Y-%m-%dT%H:%M:%SZ') from posts) as first_post,
    (select strftime(max(created_at), '%Y-%m-%dT%H:%M:%SZ') from posts) as last_post,
    (
        select arg_max({
            'run_id': run_id,
            'started_at': strftime(started_at, '%Y-%m-%dT%H:%M:%SZ'),
            'status': status,
            'message': message,
            'posts_analysed': posts_analysed,
            'k': k
        }, run_id)
        from runs
    ) as last_run,
    (select strftime(max(finished_at), '%Y-%m-%dT%H:%M:%SZ') from runs where status = 'published') as published_at,
    (select coalesce(list(stopped_checks order by imported), []) from stopped_checks) as stopped_checks
