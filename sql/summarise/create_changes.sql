-- The shapes of the tables of changes.
create or replace table changes (
    comparison varchar, city varchar, month date, baseline_month date, measure varchar, topic_id integer, label varchar,
    value double, baseline double, difference double, difference_low double, difference_high double,
    p_adjusted double, flagged boolean, method varchar, not_compared varchar
);
create or replace table change_drivers (
    comparison varchar, city varchar, month date, baseline_month date, topic_id integer, label varchar,
    contribution double, from_share double, from_mood double
);
create or replace table calibration as select 'counted' as method, 0 as labels, 'Shares are as classified.' as note;
