-- One row per cluster of clustered LDA, month in which it appears and each of its 30 heaviest terms. Key: (cluster, month, rank).
create table results.cluster_month_terms as
select cluster, month, share, rank, term, weight, authors
from cluster_month_terms
join cluster_months using (cluster, month)
join numbered_terms using (term_id)
where month in (select month from polarity_shares where city is null and withheld is null)
order by cluster, month, rank;

comment on table results.cluster_month_terms is 'One row per cluster of clustered LDA, month in which it appears and each of its 30 heaviest terms.';
comment on column results.cluster_month_terms.cluster is 'A group of similar monthly topics; 1 is the largest. It is no topic_id, and changes from run to run.';
comment on column results.cluster_month_terms.month is 'First day of the month, in the workspace''s time zone.';
comment on column results.cluster_month_terms.share is 'The cluster''s share of the month''s tokens, repeated for each term.';
comment on column results.cluster_month_terms.rank is '1 is the heaviest.';
comment on column results.cluster_month_terms.term is 'A word, a #hashtag or a joined_phrase.';
comment on column results.cluster_month_terms.weight is 'Its share of the cluster''s tokens in that month.';
comment on column results.cluster_month_terms.authors is 'Authors who use it, in the whole corpus.';
