-- One row per analysed post, in order: its city-month cell and its author.
select cell, voice
from analysed_posts
join cells using (city, month)
order by position
