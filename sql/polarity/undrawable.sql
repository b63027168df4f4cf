-- One row per post that no sheet may show, though the last run may have analysed it. Key: post_key.
select post_key from labels where post_key is not null
union
select post_key from hidden_posts
