-- What is kept from night to night, so that each post is cleaned, checked and classified once.

-- One row per stored post that is not a retweet. Key: post_key.
create table if not exists clean_texts (
    post_key bigint not null,
    text_key ubigint not null,
    clean_text varchar not null,
    tokens integer[] not null,      -- the clean text as spelling ids
    mentions integer[] not null,
    words integer not null,
    wording_key ubigint not null,   -- equal for copies that differ only in links, mentions, tags, accents or symbols
    looks_foreign boolean not null
);

-- One row per distinct token or mention. Key: spelling_id, which counts up from 0.
create table if not exists spellings (
    spelling_id integer not null,
    spelling varchar not null,
    variant varchar,
    lemma varchar,
    stem varchar,
    merit integer not null
);

-- One row per post, as it was when it passed every check on posts.
create table if not exists passed_posts (post_key bigint not null, row_key ubigint not null);

-- One row per post that has been classified. Key: post_key.
create table if not exists post_chances (
    post_key bigint not null,
    model_key ubigint not null,
    p_negative double not null,
    p_neutral double not null,
    p_positive double not null
);

-- What is kept of a post goes when the post does, or when its text changes.
create or replace temp table outdated as
select post_key from clean_texts anti join stored_posts using (post_key, text_key);

delete from clean_texts where post_key in (from outdated);
delete from passed_posts where post_key in (from outdated);
delete from post_chances where post_key in (from outdated);
