-- One row: what applying the verdicts would change.
select
    count(*) filter (reason = 'deleted') as erased,
    count(*) filter (reason <> 'deleted' and not was_hidden) as hidden,
    (select count(*) from returning_posts) as returned,
    count(*) filter (loses_location and post_key not in (from unlocated_posts)) as unlocated,
    count(*) filter (unclear) as unclear
from verdicts
