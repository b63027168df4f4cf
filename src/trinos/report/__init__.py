"""Results tables enter; two pages that open offline leave: the public report and the analyst's review."""
