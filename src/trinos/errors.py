"""The failure that users are meant to read."""


class TrinosError(Exception):
    """Says what happened, where, and what to do. The command line prints it with no traceback."""
