"""Every post in this folder's tests is invented."""

import csv
import io
import json

import pytest

from trinos.settings import Settings
from trinos.sources.ingest import ImportOptions, ingest_paths
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace


class Store:
    """A workspace with a folder of files beside it. Each load checks that the books balance."""

    def __init__(self, folder):
        self.folder = folder
        self.workspace = Workspace(folder / "home")
        self.workspace.create()

    def write(self, content, name="posts.csv"):
        """Bytes or text as they are, a list of objects as JSON lines, a list of rows as CSV."""
        if isinstance(content, list) and isinstance(content[0], dict):
            content = "".join(json.dumps(record) + "\n" for record in content)
        elif isinstance(content, list):
            table = io.StringIO()
            csv.writer(table, lineterminator="\n").writerows(content)
            content = table.getvalue()
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def ingest(self, *paths, threads=2, **options):
        reports = list(
            ingest_paths(self.workspace, paths, ImportOptions(**options), Settings(threads=threads))
        )
        assert self.sql("""
            select
                coalesce(sum(rows_new - posts_removed), 0) - (select count(*) from posts),
                coalesce(sum(rows_quarantined), 0) - (select count(*) from quarantine),
                count(*) filter (rows_read <> rows_new + rows_repeated + rows_quarantined + rows_deleted),
                count(*) filter (rows_repeated < 0),
                (select count(*) - count(distinct post_key) from posts)
            from imports
        """) == [(0, 0, 0, 0, 0)]
        return reports

    def load(self, content, name="posts.csv", **options):
        [report] = self.ingest(self.write(content, name), **options)
        return report

    def sql(self, query):
        with open_warehouse(self.workspace) as db:
            return db.execute(query).fetchall()

    def column(self, expression):
        return [value for (value,) in self.sql(f"select {expression} from posts order by post_id, text")]

    def times(self):
        return self.column("strftime(created_at, '%Y-%m-%d %H:%M:%S')")

    def posts(self):
        return self.sql(
            "select * exclude (import_id) replace (epoch(created_at) as created_at) from posts order by all"
        )


@pytest.fixture(scope="session")
def new_store(tmp_path_factory):
    """Makes stores that share a key, so that their tables can be compared."""

    def make():
        store = Store(tmp_path_factory.mktemp("store"))
        store.workspace.pseudonym_key.write_bytes(bytes(range(32)))
        return store

    return make


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)
