-- One row per number of topics and seed.
select k, seed, npmi, c_v, diversity, perplexity, chosen, kind, warm, scored_on
from k_sweep
