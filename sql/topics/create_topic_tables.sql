-- The topic model's tables. They stay empty when the corpus is too small, and topic_note says so.
create or replace table topics (topic_id integer, label varchar, default_label varchar, npmi double, stability double);
create or replace table topic_terms (topic_id integer, rank integer, term varchar, weight double);
create or replace table post_topics (position integer, topic_id integer);
create or replace table topic_note (note varchar);
create or replace table k_sweep (
    k integer,
    seed bigint,
    npmi double,
    c_v double,
    diversity double,
    perplexity double,
    chosen boolean,
    scored_on varchar,
    warm boolean,
    kind varchar
);
