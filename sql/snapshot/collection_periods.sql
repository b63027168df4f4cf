-- One row per stretch of time that collection from X accounts for.
select kind, started_at, ended_at, rule, sample_rate, cause, posts
from collection_periods
