-- One row per label: either of a text, or of a stored post that was drawn for a sample.
-- A sampled post's text stays in posts alone, so its label lapses when the post goes.
create table labels (
    text varchar,                   -- null for a sampled post
    post_key bigint,                -- null for a text
    label varchar not null,         -- negative, neutral or positive
    file varchar not null,
    batch integer not null,         -- rises with each file added
    in_use boolean not null         -- whether the classifier learns from it
);

-- One row per post ever drawn for a sample sheet. Key: post_key.
-- Its chance of having been drawn is least(1, share * cutoff).
create table label_draws (
    post_key bigint not null,
    share double not null,          -- 1 / its author's posts in its city and month
    cutoff double not null
);
