-- One row per distinct wording: the posts that the topic model learns from.
-- A text repeated many times, as one tireless account will, would get a topic of its own and a high score.
select min(position) as position, (wording_key % 4294967296)::uinteger as key
from analysed_posts
join clean_texts using (post_key)
group by wording_key, if(words = 0, clean_texts.clean_text, '')
order by position
