"""From the stored posts to clean_posts: each one's clean text, city, month and status."""

from pathlib import Path

import pyarrow as pa
from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.database import Connection
from trinos.progress import log, progress
from trinos.settings import Settings, load_settings
from trinos.sql import list_sql, read_sql
from trinos.text.cities import assign_cities
from trinos.text.lemmas import read_spellings
from trinos.text.tokens import BATCH
from trinos.text.traits import text_traits
from trinos.workbench import append, build, open_warehouse_with_workbench, open_workbench, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def clean_posts(home: Path) -> None:
    """Take a snapshot of the warehouse, and clean the posts that are new since the last run."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    with open_warehouse_with_workbench(workspace) as db:
        db.execute(read_sql("clean/copy_stored_posts"))
        for name in list_sql("snapshot"):
            db.execute(f"create or replace table workbench.{Path(name).name} as {read_sql(name)}")
    with open_workbench(workspace) as db:
        _locate(db, settings)
        _clean_new_texts(db, settings)
        build(db, "clean/clean_posts", timezone=settings.timezone.key)


def _locate(db: Connection, settings: Settings) -> None:
    locations = db.sql(read_sql("clean/locations")).to_arrow_table()
    cities = assign_cities(locations, settings.cities)
    store(db, "location_cities", cities.append_column("location_key", locations["location_key"]))


def _clean_new_texts(db: Connection, settings: Settings) -> None:
    db.execute(read_sql("clean/create_kept_tables"))
    uncleaned = db.sql(read_sql("clean/uncleaned_posts"))
    [(total,)] = uncleaned.count("*").fetchall()
    log.info(f"Cleaning {total:,} new posts")
    report, done = progress("Cleaning", "posts"), 0
    stored = db.sql("select spelling from spellings order by spelling_id").to_arrow_table()
    known = stored["spelling"].cast(pa.large_string()).combine_chunks()
    with db.cursor() as writer:
        for batch in uncleaned.to_arrow_reader(BATCH):
            traits, added = text_traits(batch["text"], known)
            readings = read_spellings(added.to_pylist(), stems_only=settings.word_forms == "stems")
            ids = pa.arange(len(known), len(known) + len(added))
            append(
                writer,
                "spellings",
                readings.append_column("spelling", added).append_column("spelling_id", ids),
            )
            known = pa.concat_arrays([known, added])
            keys = {name: batch[name] for name in ("post_key", "text_key")}
            writer.register("cleaned", pa.table(keys | traits))
            writer.execute(read_sql("clean/insert_clean_texts"))
            done += len(batch)
            report(done, total)
