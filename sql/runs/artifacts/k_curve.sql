-- One row per number of topics tried: the means over its seeds.
with means as (
    select k, avg(npmi) as npmi, avg(diversity) as diversity, avg(npmi * diversity) as score,
        bool_or(chosen) as chosen
    from k_sweep
    where isfinite(npmi)
    group by k
)

select
    k,
    round(npmi, 3) as npmi,
    round(diversity, 2) as diversity,
    round(score, 3) as score,
    -- From the worst score, at one block, to the best.
    bar(score, min(score) over () - 0.05 * (max(score) over () - min(score) over ()) - 1e-9, max(score) over (), 20)
        as curve,
    if(chosen, 'chosen', '') as choice
from means
order by k
