-- One row per stored post, as its source gave it. Key: post_key.
-- No primary key: an anti-join on a BIGINT is four times as fast and the file a fifth of the size.
create table posts (
    post_key bigint not null,       -- X's id when it is exact, else a negative digest of the content
    post_id varchar not null,       -- the id as the source wrote it, or one made from post_key
    created_at timestamptz not null,
    text varchar not null,
    lang varchar,                   -- the source's tag, lower case
    is_retweet boolean not null,
    author_id_hash varchar,         -- keyed; null when the id is missing or rounded
    author_handle_hash varchar,     -- keyed, of the lower-cased handle without its @
    longitude double,
    latitude double,
    place varchar,                  -- the post's place (its full name) or a city column
    place_type varchar,             -- X's: poi, neighborhood, city, admin, country
    place_country varchar,          -- ISO 3166-1 alpha-2
    place_longitude double,         -- the centre of the place's bounding box
    place_latitude double,
    user_location varchar,
    collection varchar not null,    -- the stream's rules, a search, or the name given to files
    origin varchar not null,        -- file, stream or search
    import_id integer not null,     -- the last import that touched the post
    retweeted_id_hash varchar,      -- the retweeted author, keyed as the author is
    retweeted_handle_hash varchar
);

-- One row per post and import, for posts that several imports gave. Key: (post_key, import_id).
-- The row in posts combines them, so one import can be corrected without losing what another gave.
create table post_versions as from posts limit 0;

-- One row per X id that is never stored again. Key: post_key.
create table deleted_posts (
    post_key bigint not null,
    reason varchar not null         -- deleted or edited
);

-- One row per id and handle that some record gave together. Key: both columns.
create table author_links (
    author_id_hash varchar not null,
    author_handle_hash varchar not null
);

-- One row per file or batch loaded. Key: import_id.
-- rows_read = rows_new + rows_repeated + rows_quarantined + rows_deleted, and over the whole table
-- sum(rows_new) - sum(posts_removed) is the number of rows in posts.
create table imports (
    import_id integer not null,
    file varchar not null,
    imported_at timestamptz not null,
    rows_read bigint not null,
    rows_new bigint not null,
    rows_repeated bigint not null,
    rows_quarantined bigint not null,
    rows_deleted bigint not null,   -- rows not stored, because the post is known to be deleted
    posts_removed bigint not null,  -- posts stored earlier that this import deleted or replaced
    file_bytes bigint,
    file_digest varchar,
    options varchar,                -- JSON: what the file was read with
    replaced_by integer             -- the import that read the file again, grown or with other options
);

-- One row per row that could not be a post.
create table quarantine (
    import_id integer not null,
    file varchar not null,
    line bigint not null,
    reason varchar not null
);
