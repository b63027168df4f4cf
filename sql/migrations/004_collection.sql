-- One row per stretch of time that collection from X accounts for. Key: period_id.
-- The stream's periods follow one another. A search's lie over the gaps that they fill.
create table collection_periods (
    period_id varchar not null,
    kind varchar not null,          -- the stream's: listened, paused, gap; a search's: searched, skipped
    started_at timestamptz not null,
    ended_at timestamptz not null,
    rule varchar not null,          -- without its sample operator; the collection of the period's posts
    sample_rate double not null,    -- the share of the rule's posts taken, or meant to be, around then
    cause varchar,                  -- of a gap
    posts bigint not null           -- paid for, repeats included
);
