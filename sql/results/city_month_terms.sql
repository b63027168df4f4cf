-- One row per city, month and each of its 100 commonest terms of each kind. Key: (city, month, kind, term).
create table results.city_month_terms as
with floors as (
    -- Ranking only the terms that reach it is several times as fast.
    select cell, kind, list_min(max(posts, 100)) as floor from cell_terms group by cell, kind
)

select city, month, kind, term, cell_terms.posts, cell_terms.authors
from cell_terms
join floors using (cell, kind)
join polarity_shares using (cell)
where withheld is null and cell_terms.posts >= floor
qualify row_number() over (partition by cell, kind order by cell_terms.posts desc, term) <= 100
order by city, month, kind, cell_terms.posts desc, term;

comment on table results.city_month_terms is 'One row per city, month and each of its 100 commonest terms of each kind. Withheld cells have none, and a term needs 5 posts in the corpus.';
comment on column results.city_month_terms.city is 'A configured city, or Other.';
comment on column results.city_month_terms.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.city_month_terms.kind is 'word, bigram, hashtag or mention.';
comment on column results.city_month_terms.term is 'As people most often write it.';
comment on column results.city_month_terms.posts is 'Posts that use it.';
comment on column results.city_month_terms.authors is 'Their distinct authors.';
