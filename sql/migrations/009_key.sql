-- At most one row: a digest of pseudonym.key, so that a damaged key or another workspace's is noticed.
create table key_digest (digest varchar not null);
