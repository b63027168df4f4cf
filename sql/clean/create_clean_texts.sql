-- One row per stored post, kept from night to night so that each is cleaned once. Key: post_key.
create table if not exists clean_texts (
    post_key bigint not null,
    text_key ubigint not null,
    clean_text varchar not null,
    mentions varchar not null,
    tokens integer not null,
    words integer not null,
    wording_key ubigint not null,   -- equal for copies that differ only in links, mentions, tags, accents or symbols
    looks_foreign boolean not null
);

delete from clean_texts
where not exists (
    select 1 from stored_posts
    where stored_posts.post_key = clean_texts.post_key and stored_posts.text_key = clean_texts.text_key
);
