-- One row per distinct wording in each month: the posts that the temporal models learn from.
select min(position) as position, date_diff('month', date '1970-01-01', month) as month_number
from analysed_posts
join clean_texts using (post_key)
group by month, wording_key, if(words = 0, clean_texts.clean_text, '')
order by position
