-- One row per fit of the topic model.
select k, seed, npmi, diversity, npmi * diversity as quality, perplexity, chosen
from k_sweep
order by k, seed
