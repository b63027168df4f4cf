"""Keeps prefect/ from growing with the number of runs, where Prefect's own vacuum service does not."""

import asyncio
import time
from contextlib import suppress
from datetime import timedelta

from prefect.server.database import provide_database_interface
from prefect.server.services.db_vacuum import vacuum_old_flow_runs
from prefect.settings import get_current_settings

from trinos.workspace import Workspace

LOG_BYTES = 1_000_000


def trim_runs() -> None:
    """Delete the old runs with their logs and artifacts. A temporary server does not start that service."""
    asyncio.run(vacuum_old_flow_runs(db=provide_database_interface()))


def keep_trimming_files(workspace: Workspace) -> None:
    """Now and each day, cut the log to its end and delete the exceptions that old runs saved."""
    kept = get_current_settings().server.services.db_vacuum.retention_period
    while True:
        with suppress(OSError):  # Another server may be doing the same.
            for path in workspace.prefect.glob("storage/*"):
                if path.stat().st_mtime < time.time() - kept.total_seconds():
                    path.unlink()
            if workspace.prefect_log.stat().st_size > LOG_BYTES:
                # In place, because running processes append to it.
                workspace.prefect_log.write_bytes(workspace.prefect_log.read_bytes()[-LOG_BYTES // 2 :])
        time.sleep(timedelta(days=1).total_seconds())
