-- One row per class and each of its 30 most telling terms among those that many authors use. Key: (class, rank).
with commonest_forms as (
    select term, class, strength, authors
    from term_strengths
    join spelling_authors using (term)
    where strength > 0 and not regexp_matches(term, '^[\d@.,!?…]+$')
    qualify row_number() over (partition by class, stem order by authors desc, term) = 1
)

select
    $learned_from as learned_from,
    class,
    (row_number() over (partition by class order by strength desc, term))::integer as rank,
    term,
    strength,
    authors
from commonest_forms
qualify rank <= 30
