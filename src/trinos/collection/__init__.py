"""Collecting posts from X.

In: the settings and a token. Out: posts in the warehouse, by way of the spool, and a record of which
stretches of time were listened to, searched, left out on purpose or missed.

Times are seconds since 1970 throughout.
"""
