-- One row per comparison and measure. A pair that cannot be compared has only a row for net.
with of_polarity as (
    select
        pair, found.measure, own.value, baseline.value as baseline,
        difference, difference_low, difference_high, p
    from comparisons
    join polarity_differences as found using (pair)
    join polarity_estimates as own on own.side = cell and own.measure = found.measure
    join polarity_estimates as baseline on baseline.side = baseline_side and baseline.measure = found.measure
    where not_compared is null
),

of_topics as (
    select
        pair, 'topic_share' as measure, topic_id, label, own.share as value, baseline.share as baseline,
        difference, difference_low, difference_high, p
    from comparisons
    join topic_differences as found using (pair)
    join numbered_topics on numbered_topics.topic = found.topic
    join topic_estimates as own on own.side = cell and own.topic = found.topic
    join topic_estimates as baseline on baseline.side = baseline_side and baseline.topic = found.topic
    where not_compared is null and least(own.speakers, baseline.speakers) >= min_authors()
),

adjusted as (
    -- Weighted Bonferroni, which holds however the tests depend on each other. Net gets four fifths of the 5%,
    -- so that a change in mood is no harder to see for there being many topics.
    select
        *,
        least(1, p * count(*) over (partition by measure = 'net') / if(measure = 'net', 0.8, 0.2)) as p_adjusted
    from (from of_polarity union all by name from of_topics)
)

select
    comparison, city, month, baseline_month,
    coalesce(measure, 'net') as measure,
    topic_id, label, value, baseline, difference, difference_low, difference_high, p_adjusted,
    coalesce(p_adjusted < 0.05, false) as flagged,
    if(topic_id is null, method, 'counted') as method,
    not_compared
from comparisons
cross join calibration
left join adjusted using (pair)
