-- One row per analysed post. Key: position.
select
    position,
    $classes[list_position([p_negative, p_neutral, p_positive], greatest(p_negative, p_neutral, p_positive))] as polarity,
    p_negative,
    p_neutral,
    p_positive
from analysed_posts
join post_chances using (post_key)
order by position
