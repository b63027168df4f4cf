-- One row per stored post that an import now shows to be blocked, or brings again when it has expired.
select post_key from posts semi join hits using (post_key)
union
select post_key from posts semi join too_old using (post_key) where created_at < getvariable('cutoff')::timestamptz
