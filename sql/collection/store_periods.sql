-- Puts the rows of periods into collection_periods, in place of their earlier states.
delete from collection_periods where period_id in (select period_id from periods);

insert into collection_periods
select period_id, kind, to_timestamp(start), to_timestamp("end"), rule, sample_rate, cause, posts
from periods
where "end" > start or posts > 0;
