-- Deletes the profiles that those of the published run have replaced.
delete from topic_profiles
where run_id < $published and exists (from topic_profiles where run_id = $published)
