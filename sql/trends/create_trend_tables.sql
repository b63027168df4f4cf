-- The tables of the topic methods that do not feed the summaries. They stay empty when there are no topics.
create or replace table topic_month_terms (
    topic_id integer, month date, rank integer, term_id integer, weight double
);
create or replace table cluster_month_terms (
    cluster integer, month date, rank integer, term_id integer, weight double
);
create or replace table cluster_months (cluster integer, month date, share double);
create or replace table method_terms (
    method varchar, component integer, rank integer, term_id integer, weight double
);
create or replace table term_links (term_id integer, other_id integer, similarity double);
create or replace table term_vectors (term_id integer, idf double, vector float[]);
create or replace table post_terms (position integer, term_ids integer[]);

-- model_terms is stored in the order of the count matrix's columns.
create or replace table numbered_terms as select rowid::integer as term_id, term, authors from model_terms;
