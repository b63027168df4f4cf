-- One row per row that could not be a post.
select import_id, file, line, reason
from quarantine
