-- Macros: an author's keyed hash. Cutting SHA-256 short rules out length extension, so a prefixed key is enough.
create or replace temp macro pseudonym(name) as
    left(sha256(getvariable('pseudonym_key') || encode(name)), 16);

create or replace temp macro id_hash(id) as pseudonym('#' || id);

create or replace temp macro handle_hash(handle) as pseudonym('@' || lower(ltrim(handle, '@')));
