-- One row per cell. Key: cell.
with shown as (
    select
        side,
        negative.value as negative, negative.low as negative_low, negative.high as negative_high,
        neutral.value as neutral, neutral.low as neutral_low, neutral.high as neutral_high,
        positive.value as positive, positive.low as positive_low, positive.high as positive_high,
        net.value as net, net.low as net_low, net.high as net_high
    from polarity_sides
    where withheld is null
)

select cell, city, month, posts, authors, unit, shown.* exclude (side), method, coverage, partial, withheld
from cells
join months using (month)
join polarity_sides on side = cell
cross join calibration
left join shown using (side)
