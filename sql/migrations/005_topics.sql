-- One row per run and topic that it had or ended. Key: (run_id, topic_id).
create table topic_lineage (
    run_id integer not null,
    topic_id integer not null,
    event varchar not null,         -- born, continued, split, merged or retired
    related_id integer,             -- the topic that it split from, or merged into
    similarity double
);

-- One row per topic of the last published model, and of the run after it. Key: (run_id, topic_id).
create table topic_profiles (
    run_id integer not null,
    topic_id integer not null,
    place integer not null,         -- its row in the model
    terms varchar[] not null,       -- its heaviest, by which it is recognised
    tokens double[] not null,       -- of each of them
    stability double
);

-- One row per topic that the user has named. Key: topic_id.
create table topic_names (
    topic_id integer primary key,
    name varchar not null
);
