-- One row per keyed hash that keeps something out of the warehouse. erasure/macros.sql makes and reads them.
create table blocks (
    kind varchar not null,          -- post, rounded, copy, loose, retweet, label, account, handle or holder
    mark varchar not null,
    account_mark varchar,           -- of the erased post's author, which tells a copy from another's post
    handle_mark varchar,
    swept boolean not null default false    -- whether the stored posts have been compared with it
);

-- One row per erasure. Its posts also count in posts_removed of the import that last touched each.
create table erasures (
    erased_at timestamptz not null,
    reason varchar not null,        -- forgotten, deleted, expired, or blocked: found later to match a block
    posts bigint not null
);

-- One row per erased post that may still be in the bytes of a file.
create table pending_erasures (
    post_key bigint,                -- null when only labels went
    run_id integer                  -- the first run whose workbench is free of it
);

insert into pending_erasures (post_key) select post_key from deleted_posts;

alter table deleted_posts add column replaced_by bigint;    -- the edit that took its place

-- At most one row: the retention period that was last applied.
create table retention (days integer not null);

-- One row per import that lost posts to the retention period. Key: import_id.
create table expired_imports (
    import_id integer primary key,
    cutoff timestamptz not null
);
