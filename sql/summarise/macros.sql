-- The definitions that every share uses.

create or replace macro min_authors() as 30;

create or replace macro too_few_authors() as 'fewer than ' || min_authors() || ' authors';

create or replace macro class_number(name) as
    case name when 'negative' then 0 when 'neutral' then 1 when 'positive' then 2 end;

-- Adding doubles depends on their order, and so on the number of threads; adding decimals does not.
create or replace macro exact_sum(x) as sum(x::decimal(18, 15))::double;
