-- One row per city-month cell and term used in it, and the same for the whole corpus as one cell.
create or replace table cell_terms (cell integer, kind varchar, term varchar, posts integer, authors integer);
create or replace table corpus_terms as from cell_terms;

-- One row per analysed post, with its cell and its author; and those of them that mention somebody.
create or replace view post_cells as
select post_key, position, cell, voice
from analysed_posts
join cells using (city, month);

create or replace view mentioning_posts as
from post_cells
semi join (from clean_texts where len(mentions) > 0) using (post_key);
