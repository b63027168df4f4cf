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
    version varchar not null,
    libraries json not null,
    full_sweep boolean not null,    -- whether one was asked for
    fingerprint varchar not null,   -- of the warehouse, settings, code and month, at the start
    outputs varchar                 -- a digest of what it left, once it has published
);

-- One row per file in the inbox that was loaded or refused. Key: file.
create table inbox_files (
    file varchar primary key,
    state varchar not null          -- its size, time and permissions then
);
