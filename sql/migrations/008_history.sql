-- Each table here holds the rows of the summary that it is named for, as the runs published them.
-- A row is stored once, for all the runs from run_id to last_run. last_run is null while it stands.
create table city_month_polarity_history (
    run_id integer not null, last_run integer,
    city varchar, month date, posts bigint, authors bigint, unit varchar,
    negative double, negative_low double, negative_high double,
    neutral double, neutral_low double, neutral_high double,
    positive double, positive_low double, positive_high double,
    net double, net_low double, net_high double,
    method varchar, coverage double, partial boolean, withheld varchar
);

create table month_polarity_history as select * exclude (city) from city_month_polarity_history;

create table city_month_topics_history (
    run_id integer not null, last_run integer,
    city varchar, month date, topic_id integer, label varchar, posts bigint, authors bigint,
    share double, share_low double, share_high double, net double, net_low double, net_high double,
    withheld varchar
);

create table month_topics_history as select * exclude (city) from city_month_topics_history;

-- Without the top terms: a rare one could outlive the only author who used it.
create table topics_history (
    run_id integer not null, last_run integer,
    topic_id integer, label varchar, share double, npmi double, stability double
);

create table changes_history (
    run_id integer not null, last_run integer,
    comparison varchar, city varchar, month date, baseline_month date,
    measure varchar, topic_id integer, label varchar,
    value double, baseline double, difference double, difference_low double, difference_high double,
    p_adjusted double, flagged boolean, method varchar, not_compared varchar
);
