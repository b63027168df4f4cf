-- Ends a pass of the sweep: deletes the labels that quote a blocked post.
insert into pending_erasures (post_key) select null where exists (from labels where is_blocked_label(text));

delete from labels where is_blocked_label(text);

-- The pass has made these from the very posts that it erases.
update blocks set swept = true where not swept and kind in ('post', 'label');
