-- One row per month and distinct bag of terms, in a fixed order.
select distinct date_diff('month', date '1970-01-01', month) as month_number, term_ids
from terms_of_posts
join posts using (post_id)
order by month_number, term_ids
