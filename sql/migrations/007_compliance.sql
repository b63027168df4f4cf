-- One row per stored post that X no longer shows. No run reads its post. Key: post_key.
create table hidden_posts (
    post_key bigint not null,
    reason varchar not null         -- X's word, such as protected. A deleted one is about to be erased.
);

-- One row per post whose author removed its location, which is never stored again. Key: post_key.
create table unlocated_posts (
    post_key bigint not null
);

-- One row per compliance check that stopped to ask. Key: imported.
create table stopped_checks (
    imported boolean primary key,   -- whether it took in imported posts
    asked bigint not null,
    erased bigint not null,         -- had it gone ahead
    hidden bigint not null,
    code varchar not null           -- confirms it, once
);
