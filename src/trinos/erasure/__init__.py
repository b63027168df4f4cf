"""Erasing posts, in two steps.

First one transaction takes them out of the warehouse's tables, blocks their return and lists them in
pending_erasures. Then `finishing` clears every file of what is listed, and empties the list last, so it
can be killed and started again.
"""

from pathlib import Path

from trinos.workspace import Workspace


def unfinished(workspace: Workspace) -> Path:
    """While this file exists, somebody has asked for an erasure that must not wait for the night."""
    return workspace.home / "erasing"
