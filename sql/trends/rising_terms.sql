-- One row per city, month and term that clearly more of its authors use than in the month before.
with spoken as (
    select cell, kind, term, authors from cell_terms where kind <> 'mention'
),

sizes as (
    select cell, cells.authors, sum(spoken.authors) filter (kind = 'word') as words
    from cells
    join spoken using (cell)
    group by cell, cells.authors
),

pairs as (
    select
        comparisons.cell, baseline_side, city, month,
        own.authors as all_authors,
        baseline.authors as all_previous_authors,
        -- Any term gains authors when there are more of them, and also when each writes more.
        greatest(own.authors / baseline.authors, own.words / baseline.words) as by_chance
    from comparisons
    join sizes as own on own.cell = comparisons.cell
    join sizes as baseline on baseline.cell = baseline_side
    where comparison = 'previous_month' and not_compared is null and city is not null
),

counted as (
    select pairs.*, own.kind, own.term, own.authors, coalesce(baseline.authors, 0) as previous_authors
    from pairs
    join spoken as own using (cell)
    left join spoken as baseline
        on baseline.cell = baseline_side and baseline.kind = own.kind and baseline.term = own.term
),

tested as (
    -- A binomial test of how the term's authors divide between the two months. By Chernoff's bound,
    -- p is at most exp(-evidence). Bonferroni over the cell's terms keeps its chance of any false one to 5%.
    select
        *,
        authors + previous_authors as both_months,
        authors * ln(authors / both_months * (1 + by_chance) / by_chance)
        + previous_authors * ln(greatest(previous_authors, 1) / both_months * (1 + by_chance)) as evidence,
        ln(count(*) over (partition by cell) / 0.05) as needed
    from counted
    where authors + previous_authors >= 10
)

select
    city,
    month,
    row_number() over (partition by cell order by evidence desc, term, kind)::integer as rank,
    kind,
    term,
    authors,
    authors / all_authors as share,
    previous_authors,
    previous_authors / all_previous_authors as previous_share
from tested
-- In a large city even a slight rise is certain, and says little.
where evidence > needed and authors >= 1.5 * by_chance * previous_authors
qualify rank <= 30
