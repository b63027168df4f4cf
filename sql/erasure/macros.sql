-- Macros: what is remembered of erased posts and authors, and which rows that blocks.
create or replace temp macro mark(kind, value) as pseudonym(kind || ' ' || value);

-- Exports differ in their spaces, line ends and escapes. Normalising takes quadratic time, hence the cut.
create or replace temp macro squeezed(text) as nfc_normalize(
    replace(replace(replace(replace(replace(replace(replace(
        text, ' ', ''), chr(10), ''), chr(13), ''), chr(9), ''), '&amp;', '&'), '&lt;', '<'), '&gt;', '>')[:2000]
);

create or replace temp macro retweeted_text(text) as regexp_replace(text, '^RT @\w+:', '');

-- X cuts a long text near its 120th character, so a cut one is known by its opening.
create or replace temp macro opening(text) as left(squeezed(text), 70) || '…';

create or replace temp macro wording(text) as
    if(contains(text, '…') and regexp_matches(text, '(?s).{90}…\s*(https?://\S+)?\s*$'), opening(text), squeezed(text));

create or replace temp macro wordings(text) as list_distinct([wording(text), if(length(text) > 90, opening(text), null)]);

-- Many people write the same few words, so those must also share their minute. Longer ones may be a day
-- apart, because files lose their zone or their time of day.
create or replace temp macro is_distinctive(text) as len(string_split(text, ' ')) >= 6;

create or replace temp macro time_slot(text, moment) as
    epoch_ms(moment) // if(is_distinctive(text), 86400000, 60000);

create or replace temp macro minute_mark(words, moment) as mark('minute', words || ' ' || (epoch_ms(moment) // 60000));

-- An id's first 15 digits, which a spreadsheet keeps.
create or replace temp macro rounded_id(id) as printf('%.14e', try_cast(replace(id, ',', '.') as double));

create or replace temp macro blocks_of(erased) as table
with worded as (
    select
        *,
        mark('account', author_id_hash) as account_mark,
        mark('handle', author_handle_hash) as handle_mark,
        unnest(wordings(text)) as words
    from query_table(erased)
)

select 'label' as kind, mark('label', words) as mark, null as account_mark, null as handle_mark from worded
union
select 'retweet', mark('retweet', words), account_mark, handle_mark from worded where not is_retweet
union
select 'minute', minute_mark(words, created_at), null, null from worded
union
select if(post_key < 0, 'loose', 'copy'), mark('copy', words || ' ' || (time_slot(text, created_at) + step)), account_mark, handle_mark
from worded, range(-1, 2) as steps (step)
where step = 0 or is_distinctive(text);

-- One row per post and cause. An account blocks its id, a handle the rows that have no id, and a holder
-- every row with that handle until its account is known.
create or replace temp macro blocked(candidates, known) as table
with candidate as not materialized (
    from query_table(candidates)
),

block as not materialized (
    from query_table(known)
),

authors as (
    select post_key, 'author' as cause, author_id_hash as id, author_handle_hash as handle from candidate
    union all
    select post_key, 'retweet', retweeted_id_hash, retweeted_handle_hash from candidate where is_retweet
),

blocked_authors as (
    select id, handle
    from (select distinct id, handle from authors)
    where mark('account', id) in (select mark from block where kind = 'account')
        or mark('handle', handle) in (select mark from block where kind = 'holder')
        or (id is null and mark('handle', handle) in (select mark from block where kind = 'handle'))
),

-- Two exact ids are two posts, whatever they say.
copies as (
    select distinct
        post_key,
        import_id,
        mark('label', wording(text)) as words,
        minute_mark(wording(text), created_at) as minute,
        coalesce(author_handle_hash, author_id_hash, if(post_key > 0, post_key::varchar, null)) as writer,
        coalesce(account_mark = mark('account', author_id_hash), handle_mark = mark('handle', author_handle_hash)) as same_author
    from (from candidate where post_key < 0 or exists (from block where kind = 'loose'))
    join block on mark = mark('copy', wording(text) || ' ' || time_slot(text, created_at))
    where kind = 'loose' or (kind = 'copy' and post_key < 0)
),

retweets as (
    select distinct
        post_key,
        mark as words,
        is_distinctive(retweeted_text(text)) as distinctive,
        coalesce(retweeted_handle_hash, retweeted_id_hash) as writer,
        coalesce(account_mark = mark('account', retweeted_id_hash), handle_mark = mark('handle', retweeted_handle_hash)) as same_author
    from (from candidate where is_retweet)
    join block on kind = 'retweet' and mark = mark('retweet', wording(retweeted_text(text)))
)

select post_key, 'post' as cause
from candidate semi join block on kind = 'post' and mark = mark('post', post_key)
union
select post_key, 'post'
from (from candidate where post_key < 0 or post_key % 10000 = 0)
semi join block on kind = 'rounded' and mark = mark('rounded', rounded_id(post_id))
union
select post_key, cause
from authors semi join blocked_authors as other on authors.id is not distinct from other.id and authors.handle is not distinct from other.handle
union
-- Where authors cannot be compared, only one of a file's writers of these words can be meant.
select post_key, 'copy'
from (from copies where same_author is not false)
qualify same_author
    or count(distinct coalesce(writer, post_key::varchar)) over (partition by import_id, words, same_author) = 1
    or (
        minute in (select mark from block where kind = 'minute')
        and (writer is null or count(distinct writer) over (partition by import_id, minute, same_author) = 1)
    )
union
select post_key, 'retweet'
from (from retweets where coalesce(same_author, distinctive))
qualify same_author or writer is null or count(distinct writer) over (partition by words, same_author) = 1;

create or replace temp macro is_blocked_label(text) as text is not null and (
    mark('label', wording(text)) in (select mark from blocks where kind = 'label')
    or mark('label', wording(retweeted_text(text))) in (select mark from blocks where kind = 'label')
    or mark('handle', handle_hash(nullif(regexp_extract(text, '^RT @(\w+)', 1), ''))) in (select mark from blocks where kind = 'handle')
);

-- A retweet ties an id to a handle too, and is all that does so in what the stream collects.
create or replace temp macro accounts_in(candidates) as table
select author_id_hash, author_handle_hash from query_table(candidates)
where author_id_hash is not null and author_handle_hash is not null
union
select retweeted_id_hash, retweeted_handle_hash from query_table(candidates)
where retweeted_id_hash is not null and retweeted_handle_hash is not null;

create or replace temp view all_versions as from posts union all from post_versions;

create or replace temp view stored_accounts as from author_links union from accounts_in(all_versions);

-- One row per user's file that gave a post which this connection has erased.
create or replace temp table erased_sources (file varchar);
