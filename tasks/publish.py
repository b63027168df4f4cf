"""From the workbench to a release: results.duckdb, public/ and the reports."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.database import attach, connect, transaction
from trinos.history import add_history
from trinos.permissions import make_shareable
from trinos.progress import log
from trinos.public import public_tables, write_tables
from trinos.releases import new_release
from trinos.report.pages import Pages
from trinos.report.tables import review_tables
from trinos.report.vega import vega_script
from trinos.settings import load_settings
from trinos.sql import list_sql, read_sql
from trinos.workbench import open_warehouse_with_workbench, open_workbench
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE, retries=1)
def publish(home: Path, run_id: int) -> None:
    """Write everything that readers see, then switch them to it in one step."""
    log.info("Publishing")
    workspace = Workspace(home)
    with open_warehouse_with_workbench(workspace) as db:
        db.execute(read_sql("runs/describe"))
    with new_release(workspace, run_id) as release:
        with open_workbench(workspace) as db:
            # DuckDB 1.x cannot open the default format.
            attach(db, release.results, "results", "(storage_version 'v1.0.0')")
            with transaction(db):
                for name in list_sql("results"):
                    db.execute(read_sql(name))
        add_history(workspace, release, run_id)
        release.public.mkdir()
        with connect(release.results, read_only=True) as results:
            public, private = public_tables(results), review_tables(results)
        write_tables(public, release.public)
        pages = Pages(public, load_settings(workspace).report_language, vega_script(workspace.work))
        release.report.write_text(pages.report(), encoding="utf-8")
        release.review.write_text(pages.review(private), encoding="utf-8")
        make_shareable(release.public)
