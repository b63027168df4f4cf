-- One row per topic, month and each of its 30 heaviest terms then. Key: (topic_id, month, rank).
create table results.topic_month_terms as
select topic_id, month, rank, term, weight, authors
from topic_month_terms
join numbered_terms using (term_id)
where month in (select month from polarity_shares where city is null and withheld is null)
order by topic_id, month, rank;

comment on table results.topic_month_terms is 'One row per topic, month and each of its 30 heaviest terms then. A withheld month has none, nor has a topic that is hardly used in the month.';
comment on column results.topic_month_terms.topic_id is 'The topic.';
comment on column results.topic_month_terms.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.topic_month_terms.rank is '1 is the heaviest.';
comment on column results.topic_month_terms.term is 'A word, a #hashtag or a joined_phrase.';
comment on column results.topic_month_terms.weight is 'Its probability in the topic in that month, by the dynamic model.';
comment on column results.topic_month_terms.authors is 'Authors who use it, in the whole corpus.';
