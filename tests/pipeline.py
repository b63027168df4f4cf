"""Runs the real flow's steps on small invented files, without waiting for a Prefect server."""

import csv
import itertools
from unittest.mock import patch

from prefect import Task

from trinos.flows.nightly import nightly
from trinos.results import open_results
from trinos.settings import load_settings
from trinos.sources.imports import ImportOptions
from trinos.sources.ingest import ingest_paths

_numbers = itertools.count(1)


def post(text=None, **fields):
    """An invented post, with a text, id and author of its own unless they are given."""
    number = next(_numbers)
    usual = {
        "created_at": "2021-06-15T12:00:00Z",
        "author": f"invented{number}",
        "user_location": "Cali",
        "lang": "",
    }
    return {"id": f"p{number}", "text": text or f"hoy salió el bus número {number}", **usual, **fields}


def write_csv(path, posts):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(posts[0]))
        writer.writeheader()
        writer.writerows(posts)
    return path


def load_files(workspace, *paths):
    reports = list(ingest_paths(workspace, paths, ImportOptions(), load_settings(workspace)))
    assert not any(report.refused for report in reports), reports
    return reports


def load(workspace, posts):
    return load_files(workspace, write_csv(workspace.home.parent / f"posts{next(_numbers)}.csv", posts))


def run(workspace, posts=(), **parameters):
    """Load the posts, then run the nightly flow's own body, with each task called as a plain function."""
    if posts:
        load(workspace, posts)
    with patch.object(Task, "__call__", lambda task, *args, **kwargs: task.fn(*args, **kwargs)):
        nightly.fn(workspace.home, **parameters)
    return workspace


def query(workspace, sql, *parameters):
    with open_results(workspace) as db:
        return db.execute(sql, parameters).fetchall()


def configure(workspace, toml):
    workspace.create()
    workspace.settings.write_text(toml, encoding="utf-8")
