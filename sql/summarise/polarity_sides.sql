-- One row per side: a cell, or the rest of its month. Key: side. Nothing is withheld yet.
select
    side,
    case
        when any_value(authors) < min_authors() then too_few_authors()
        when max(high - low) filter (measure <> 'net') > 0.4 then 'an interval wider than 40 points'
    end as withheld,
    any_value(struct_pack(value, low, high)) filter (measure = 'negative') as negative,
    any_value(struct_pack(value, low, high)) filter (measure = 'neutral') as neutral,
    any_value(struct_pack(value, low, high)) filter (measure = 'positive') as positive,
    any_value(struct_pack(value, low, high)) filter (measure = 'net') as net
from polarity_estimates
group by side
