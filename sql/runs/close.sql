-- Ends the run in progress. It is published exactly when readers see its release.
update runs
set
    status = if(run_id = $published, 'published', $status),
    message = if(run_id = $published, message, $message),
    finished_at = if($status = 'interrupted', finished_at, now())
where status = 'running'
