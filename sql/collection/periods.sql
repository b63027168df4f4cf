-- One row per period, earliest first, with the fields of Period in their order.
select kind, epoch(started_at), epoch(ended_at), rule, sample_rate, cause, posts, period_id
from collection_periods
order by started_at, ended_at
