-- One row per current import whose file may be the start of this one, or start with it. Shortest first.
-- A cut in JSON is always quarantined, so JSON under another name, such as the spool's, is left out.
select import_id, file, file_bytes, file_digest
from imports
where replaced_by is null and file_bytes > 0
    and (file_digest = $digest or file = $name or not regexp_matches(file, '(?i)\.(nd)?jsonl?(\.gz)?$'))
order by file_bytes
