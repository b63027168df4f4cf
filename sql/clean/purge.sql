-- Copies what is kept from night to night into the database `purged`, less the posts in `unwanted`.
create table purged.stored_posts as from stored_posts anti join unwanted using (post_key);
create table purged.clean_texts as from clean_texts semi join purged.stored_posts using (post_key);
create table purged.post_chances as from post_chances semi join purged.stored_posts using (post_key);
create table purged.passed_posts as from passed_posts semi join purged.stored_posts using (post_key);

-- A spelling that no post uses any more keeps its id, under a name that no token can have.
create table purged.spellings as
with used as (
    select unnest(tokens) as spelling_id from purged.clean_texts
    union
    select unnest(mentions) from purged.clean_texts
)

from spellings semi join used using (spelling_id)
union all by name
select spelling_id, ' ' || spelling_id as spelling, 0 as merit from spellings anti join used using (spelling_id);
