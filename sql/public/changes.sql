-- One row per comparison and measure.
select
    comparison, city, month, baseline_month, measure, topic_id, label,
    value, baseline, difference, difference_low, difference_high,
    p_adjusted, flagged, method, not_compared
from changes
