-- One row per number of topics and seed tried. Key: (k, seed).
create table results.k_sweep as
select k, seed, npmi, c_v, diversity, perplexity, chosen, kind, warm, scored_on
from k_sweep
order by k, seed;

comment on table results.k_sweep is 'One row per number of topics and seed tried.';
comment on column results.k_sweep.k is 'The number of topics.';
comment on column results.k_sweep.seed is 'The random seed.';
comment on column results.k_sweep.npmi is 'Mean NPMI coherence of the ten top terms.';
comment on column results.k_sweep.c_v is 'Mean C_v coherence of the ten top terms.';
comment on column results.k_sweep.diversity is 'The share of top terms that are distinct.';
comment on column results.k_sweep.perplexity is 'On held-out posts; lower is better.';
comment on column results.k_sweep.chosen is 'True for the fit whose K and start were published.';
comment on column results.k_sweep.kind is 'full or nightly.';
comment on column results.k_sweep.warm is 'True if it started from the last model, false if from random topics.';
comment on column results.k_sweep.scored_on is 'The posts that coherence was counted on: held_out or all.';
