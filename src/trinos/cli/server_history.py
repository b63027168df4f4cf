"""The SQLite file in which a workspace's Prefect server keeps its history."""

import asyncio
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path

import sqlalchemy
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from prefect.server.database import provide_database_interface
from prefect.server.database.alembic_commands import alembic_config


def migrate(path: Path) -> None:
    """Bring the history up to date. A first try that was killed starts over."""
    if not _finished_once(path):
        for leftover in path.parent.glob(f"{path.name}*"):
            leftover.unlink()
        _create(path)
    asyncio.run(provide_database_interface().create_db())


def _create(path: Path) -> None:
    """Prefect's own migrations, in memory: through its asynchronous driver they take twice as long."""
    prefect, scripts = provide_database_interface(), ScriptDirectory.from_config(alembic_config())
    scripts.version_locations = [str(prefect.orm.versions_dir)]
    with (
        closing(sqlite3.connect(":memory:")) as draft,
        sqlalchemy.create_engine("sqlite://", creator=lambda: draft).connect() as connection,
        warnings.catch_warnings(action="ignore", category=sqlalchemy.exc.SAWarning),
    ):
        context = MigrationContext.configure(
            connection, opts={"target_metadata": prefect.Base.metadata, "transactional_ddl": True}
        )
        with Operations.context(context):
            for script in reversed(list(scripts.walk_revisions())):
                with context.begin_transaction():
                    script.module.upgrade()
        context.stamp(scripts, "head")
        connection.commit()
        draft.execute("pragma user_version = 1")
        with closing(sqlite3.connect(path)) as history:
            draft.backup(history)


def _finished_once(path: Path) -> bool:
    """False for a damaged file too, which is set aside: it must not stop the runs."""
    try:
        with closing(sqlite3.connect(path)) as history:
            return history.execute("pragma user_version").fetchall() == [(1,)]
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        path.replace(path.with_name(f"damaged-{path.name}"))
        return False
