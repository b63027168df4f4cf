"""The failures that users are meant to read."""


class TrinosError(Exception):
    """Says what happened, where, and what to do. The command line prints it with no traceback."""


class Blocked(TrinosError):
    """A quality check stopped the run."""
