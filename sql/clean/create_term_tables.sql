-- One row per city-month cell and term used in it, and the same for the whole corpus as one cell.
create or replace table cell_terms (cell integer, kind varchar, term varchar, posts integer, authors integer);
create or replace table corpus_terms as from cell_terms;
