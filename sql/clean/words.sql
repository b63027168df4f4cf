-- One row per word that is not stopped: the places of its spellings, and the one that is shown.
with variants as (
    -- Spellings that differ only in accents or a # are all read as the commonest that the dictionary knows.
    select variant, unnest(arg_max({'lemma': lemma, 'stem': stem}, (lemma is not null, uses * merit, spelling)))
    from readings
    where variant is not null
    group by variant
),

members as (
    select
        place,
        spelling,
        uses * merit as prominence,
        variants.lemma is not null and variants.stem is null as by_lemma,
        coalesce(variants.stem, variants.lemma) as root,
        -- The lemma is shown only if people write it. That hides odd readings, like bosa as a form of bosar.
        by_lemma and variant = root and spelling[1] <> '#'
            and uses >= 0.2 * max(uses) over (partition by root, by_lemma) as lemma_in_use
    from readings
    join variants using (variant)
    where variant not in (select word from stop_words)
        and coalesce(variants.lemma, '') not in (select word from stop_words where word <> '')
)

select list(place) as places, arg_max(spelling, (lemma_in_use, prominence, spelling)) as shown
from members
group by root, by_lemma
order by root, by_lemma
