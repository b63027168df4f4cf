-- One row per pair of sides that a reader would compare. Key: pair.
with months_apart as (
    select
        cell_links.cell as pair,
        'previous_month' as comparison,
        cell_links.cell,
        previous as baseline_side,
        earlier.month as baseline_month,
        case
            when date_diff('month', earlier.month, later.month) > 1 then 'the months are not consecutive'
            when earlier.collections is distinct from later.collections
                then 'the months come from different collections'
            when least(earlier.coverage, later.coverage) < 0.5 then 'a month is less than half covered'
        end as unlike
    from cell_links
    join cells on cells.cell = cell_links.cell
    join cells as previous_cells on previous_cells.cell = previous
    join months as later on later.month = cells.month
    join months as earlier on earlier.month = previous_cells.month
),

places_apart as (
    select rest as pair, 'rest' as comparison, cell, rest as baseline_side, month as baseline_month
    from cell_links
    join cells using (cell)
    where city is not null
)

select
    pair, comparison, cell, baseline_side, city, month, baseline_month,
    coalesce(
        unlike,
        'this month has ' || own.withheld,
        if(comparison = 'rest', 'the rest has ', 'the previous month has ') || baseline.withheld
    ) as not_compared
from (from months_apart union all by name from places_apart)
join cells using (cell)
join polarity_sides as own on own.side = cell
join polarity_sides as baseline on baseline.side = baseline_side
