-- One row per nightly run. Key: run_id.
create table runs (
    run_id integer not null,
    started_at timestamptz not null,
    finished_at timestamptz,
    status varchar not null,        -- running, published, blocked, failed or interrupted
    message varchar,                -- why it did not publish, or why it has no topics
    posts_analysed bigint,
    k integer,
    settings json not null,
    version varchar not null
);
