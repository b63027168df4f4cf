"""Great Expectations suites as JSON, one per checked table."""
