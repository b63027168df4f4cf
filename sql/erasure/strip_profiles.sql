-- Leaves in the profiles of runs before $clean_from only terms that remaining posts spell out. That is
-- enough to know the topics again. A term that the sample misses is dropped, which is the safe side.
with sample as (
    select string_agg(strip_accents(lower(text)), ' ') as words
    from (select text from posts order by hash(post_key) limit 100000)
),

stripped as (
    select
        run_id,
        topic_id,
        coalesce(list(term order by rank) filter (kept), []) as terms,
        coalesce(list(weight order by rank) filter (kept), []) as tokens
    from (
        select *, contains((select words from sample), strip_accents(replace(term, '_', ' '))) as kept
        from (
            select run_id, topic_id, unnest(terms) as term, unnest(tokens) as weight, generate_subscripts(terms, 1) as rank
            from topic_profiles
            where run_id < $clean_from
        )
    )
    group by run_id, topic_id
)

update topic_profiles
set terms = stripped.terms, tokens = stripped.tokens
from stripped
where topic_profiles.run_id = stripped.run_id and topic_profiles.topic_id = stripped.topic_id
