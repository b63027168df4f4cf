-- One row per post of the labelled sample, in order.
select position as post, class_number(label) as label, weight
from calibration_sample
order by position
