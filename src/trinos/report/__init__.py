"""Results tables enter; a page that opens offline leaves."""
