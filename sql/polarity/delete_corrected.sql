-- Deletes the labels of texts and posts that are now offered with another.
delete from labels
where rowid in (
    select labels.rowid
    from labels
    join offered_labels as offered
        on offered.text is not distinct from labels.text and offered.post_key is not distinct from labels.post_key
    group by labels.rowid
    having not bool_or(offered.label = labels.label)
)
