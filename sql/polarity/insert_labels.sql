-- One row per offered label that is not stored yet, as one batch.
insert into labels
select text, post_key, label, $file, (select coalesce(max(batch), 0) + 1 from labels), false
from (
    select text, post_key, label from offered_labels
    except
    select text, post_key, label from labels
)
