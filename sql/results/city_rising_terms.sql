-- One row per city, month and each of up to 30 terms that clearly more authors use than in the month before. Key: (city, month, rank).
create table results.city_rising_terms as
select city, month, rank, kind, term, authors, share, previous_authors, previous_share
from rising_terms
order by city, month, rank;

comment on table results.city_rising_terms is 'One row per city, month and each of up to 30 terms that clearly more authors use than in the month before. Only months that may be compared have any.';
comment on column results.city_rising_terms.city is 'A configured city, or Other.';
comment on column results.city_rising_terms.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.city_rising_terms.rank is '1 has the strongest evidence of a rise.';
comment on column results.city_rising_terms.kind is 'word, bigram or hashtag.';
comment on column results.city_rising_terms.term is 'As people most often write it.';
comment on column results.city_rising_terms.authors is 'The city''s authors who use it in this month.';
comment on column results.city_rising_terms.share is 'Their share of the city''s authors.';
comment on column results.city_rising_terms.previous_authors is 'Those who used it in the month before.';
comment on column results.city_rising_terms.previous_share is 'Their share of the city''s authors then.';
