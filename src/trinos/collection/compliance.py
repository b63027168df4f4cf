"""Keeping the stored posts in step with X: erase what is deleted, and hide what is out of sight.

Nothing changes until X has answered about every post, and then all of it in one transaction.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass

import pyarrow as pa
from filelock import FileLock, Timeout

from trinos.collection.api import Api
from trinos.collection.clock import Clock
from trinos.collection.confirmation import Removal, clear_stops, confirmed_removal, require_consent
from trinos.collection.job_files import Answer
from trinos.collection.jobs import Jobs
from trinos.collection.loading import load_leftovers
from trinos.database import transaction
from trinos.erasure.requests import erase_posts
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.settings import Settings
from trinos.sources.parsing import limit_resources
from trinos.sql import read_sql
from trinos.versions import refuse_newer
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace


class AlreadyChecking(TrinosError):
    """The workspace has a compliance check under way."""


@dataclass(frozen=True)
class Changes:
    erased: int = 0
    hidden: int = 0
    returned: int = 0
    unlocated: int = 0

    def __bool__(self) -> bool:
        return any(astuple(self))

    def __str__(self) -> str:
        return (
            f"{self.erased:,} erased, {self.hidden:,} hidden, {self.returned:,} shown again, "
            f"{self.unlocated:,} left without their location"
        )


def check_compliance(
    workspace: Workspace,
    settings: Settings,
    api: Api,
    imported: bool = False,
    confirm: str | None = None,
    clock: Clock | None = None,
) -> Changes:
    """Ask X about the collected posts, and the imported ones if told to, and act on its answer."""
    with _sole_check(workspace):
        load_leftovers(workspace, settings)
        _erase_deleted(workspace)  # Those of a check that was killed.
        with open_warehouse(workspace) as db:
            confirmed = confirmed_removal(db, confirm)
        if confirmed:
            imported = imported or confirmed.imported
        elif confirm:
            log.warning("That code is used up or wrong, so it confirms nothing")
        if not len(asked := _askable(workspace, imported)):
            return Changes()
        try:
            answer = Jobs(workspace, api, clock or Clock()).ask(asked)
        except TrinosError as error:
            raise TrinosError(f"{error} No post was changed.") from error
        changes = _apply(workspace, settings, asked, answer, imported, confirmed)
        _erase_deleted(workspace)
    log.info(f"X answered about {len(asked):,} posts: {changes}.")
    return changes


@contextmanager
def _sole_check(workspace: Workspace) -> Iterator[None]:
    refuse_newer(workspace)
    workspace.create()
    try:
        held = FileLock(workspace.lock("compliance")).acquire(blocking=False)
    except Timeout:
        raise AlreadyChecking(f"A compliance check is already running in {workspace.home}.") from None
    with held:
        yield


def _askable(workspace: Workspace, imported: bool) -> pa.Table:
    with open_warehouse(workspace) as db:
        asked = db.sql(read_sql("compliance/askable"), params={"imported": imported}).to_arrow_table()
        [(stored,)] = db.execute("select count(*) from posts").fetchall()
    if others := stored - len(asked):
        reason = "they have no exact X id" if imported else "they came from files (see --imported)"
        log.info(f"X is not asked about {others:,} of the {stored:,} posts: {reason}.")
    elif not stored:
        log.info("There are no posts to ask X about.")
    return asked


def _apply(
    workspace: Workspace,
    settings: Settings,
    asked: pa.Table,
    answer: Answer,
    imported: bool,
    confirmed: Removal | None,
) -> Changes:
    with open_warehouse(workspace) as db:
        limit_resources(db, settings)
        db.register("asked", asked)
        db.register("events", answer.events)
        db.execute(read_sql("compliance/verdicts"), {"whole_answer": answer.is_whole})
        [(*counts, unclear)] = db.execute(read_sql("compliance/changes")).fetchall()
        changes = Changes(*counts)
        require_consent(db, Removal(imported, len(asked), changes.erased, changes.hidden), confirmed)
        with transaction(db):
            db.execute(read_sql("compliance/apply"))
            clear_stops(db, imported)
    if unclear:
        log.warning(f"X's answer on {unclear:,} posts is an error or is not understood")
    if not answer.is_whole:
        log.warning("X's results came without their length and may be cut short, so hidden posts stay hidden")
    return changes


def _erase_deleted(workspace: Workspace) -> None:
    with open_warehouse(workspace) as db:
        deleted = db.sql("select post_key from hidden_posts where reason = 'deleted'").to_arrow_table()
    if len(deleted):
        erase_posts(workspace, deleted["post_key"].to_pylist(), "deleted")
