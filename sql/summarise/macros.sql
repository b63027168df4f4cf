-- The definitions that every share uses.

create or replace macro min_authors() as 30;

create or replace macro too_few_authors() as 'fewer than ' || min_authors() || ' authors';

-- Adding doubles depends on their order, and so on the number of threads; adding decimals does not.
create or replace macro exact_sum(x) as sum(x::decimal(18, 15))::double;

-- The mean of n authors' own shares, with its 95% interval, from their sum and their sum of squares.
-- As in Agresti and Coull's interval, 1.96² / 2 imaginary authors stand at each end of the scale, which
-- keeps it honest for small cells and rare topics. Authors with many posts vary less, and narrow it.
create or replace macro centre(n, total) as (total + 1.9208) / (n + 3.8416);
create or replace macro margin(n, total, squares) as
    1.96 * sqrt((centre(n, squares) - centre(n, total) ^ 2) / (n + 3.8416));
create or replace macro estimate(n, total, squares) as {
    'mean': total / n,
    'low': greatest(0, least(total / n, centre(n, total) - margin(n, total, squares))),
    'high': least(1, greatest(total / n, centre(n, total) + margin(n, total, squares)))
};
create or replace macro mean_share(x) as estimate(count(*), exact_sum(x), exact_sum(x * x));

-- The same for a net, which runs from -1 to 1.
create or replace macro to_net(e) as {'mean': 2 * e.mean - 1, 'low': 2 * e.low - 1, 'high': 2 * e.high - 1};
create or replace macro mean_net(x) as to_net(mean_share((x + 1) / 2));

create or replace macro too_wide(e) as e.high - e.low > 0.4;
