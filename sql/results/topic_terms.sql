-- One row per topic and each of its 30 heaviest terms. Key: (topic_id, rank).
create table results.topic_terms as
select topic_id, rank, term, weight, authors
from topic_terms
join model_terms using (term)
order by topic_id, rank;

comment on table results.topic_terms is 'One row per topic and each of its 30 heaviest terms.';
comment on column results.topic_terms.topic_id is 'The topic.';
comment on column results.topic_terms.rank is '1 is the heaviest.';
comment on column results.topic_terms.term is 'A word, a #hashtag or a joined_phrase.';
comment on column results.topic_terms.weight is 'Its probability in the topic.';
comment on column results.topic_terms.authors is 'Authors who use it, in the whole corpus.';
