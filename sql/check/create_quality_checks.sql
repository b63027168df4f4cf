-- One row per check of this run. Key: (checked, name).
create or replace table quality_checks (
    checked varchar not null,
    name varchar not null,
    description varchar not null,
    severity varchar not null,
    outcome varchar not null,
    observed double,
    failing_rows bigint
);

-- One row per post and check that it failed. Key: both columns.
create or replace table set_aside (post_key bigint not null, name varchar not null);
