"""The Prefect server that a command's flows report to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from trinos.progress import log
from trinos.workspace import Workspace


@contextmanager
def prefect_api(workspace: Workspace) -> Iterator[None]:
    """Enter before importing Prefect, which reads its settings once."""
    workspace.create()
    log.info("Starting Prefect")
    defaults = {
        "PREFECT_HOME": str(workspace.home / "prefect"),
        "PREFECT_LOGGING_LEVEL": "CRITICAL",
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",
        "DO_NOT_TRACK": "1",
    }
    os.environ.update(defaults | dict(os.environ))
    yield
