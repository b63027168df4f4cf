"""What an import leaves out: erased posts and authors, and posts past the retention period."""

from trinos.database import Connection
from trinos.erasure.blocks import define_blocks, follow_authors, has_rows, queue, remember, remove
from trinos.erasure.retention import set_cutoff
from trinos.settings import Settings
from trinos.sql import read_sql


def prepare_screening(warehouse: Connection, key: bytes, settings: Settings) -> None:
    define_blocks(warehouse, key)
    set_cutoff(warehouse, settings.retention_days)


def screen_import(warehouse: Connection) -> int:
    """Before the merge, in its transaction: delete those rows from `incoming`, and count them."""
    refused = 0
    if warehouse.execute(
        "select 1 where exists (from blocks) or getvariable('cutoff') is not null"
    ).fetchall():
        follow_authors(warehouse, "accounts_in(incoming)")
        warehouse.execute(read_sql("erasure/screen"))
        if has_rows(warehouse, "hits"):
            remember(warehouse, "incoming")
        [(refused,)] = warehouse.execute(
            "delete from incoming where post_key in "
            "(select post_key from hits union select post_key from too_old)"
        ).fetchall()
    if refused:
        warehouse.execute(f"create or replace temp table gone as {read_sql('erasure/refused_and_stored')}")
        remove(warehouse, "blocked")
    if has_rows(warehouse, "removals"):
        warehouse.execute(read_sql("erasure/note_removals"))
        queue(warehouse)
    return refused
