"""Keeps the manual true. `make docs` rewrites docs/tables.md from the results' own comments."""

import os
import re
from itertools import groupby
from pathlib import Path

import pytest
import typer

from pipeline import query
from trinos.cli.main import app
from trinos.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
QUERIES = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/queries.md").read_text("utf-8"), re.DOTALL)

TABLES_HEADING = """# Tables

The tables of `results.duckdb`. Those marked public are also in `public/` as CSV and Parquet, less
mentions and terms that fewer than 10 authors use. `make docs` writes this page from the tables' own comments.
"""


def describe_tables(workspace):
    rows = query(
        workspace,
        """
        select table_name, tables.comment, column_name, lower(data_type), columns.comment
        from duckdb_tables() as tables join duckdb_columns() as columns using (table_name)
        -- A history repeats the columns of its summary.
        where not columns.internal and (table_name not like '%history' or column_name like '%run')
        order by table_name, column_index
        """,
    )
    lines = [TABLES_HEADING]
    for (table, about), columns in groupby(rows, lambda row: row[:2]):
        public = " (public)" if (workspace.public / f"{table}.csv").exists() else ""
        lines += [f"## {table}{public}", "", about, "", "| Column | Type | Holds |", "|---|---|---|"]
        lines += [f"| `{name}` | {kind} | {meaning} |" for _, _, name, kind, meaning in columns] + [""]
    return "\n".join(lines)


def test_the_tables_page_matches_the_results(demo):
    page = ROOT / "docs/tables.md"
    if os.environ.get("TRINOS_REWRITE_DOCS"):
        page.write_text(describe_tables(demo), encoding="utf-8")
    assert page.read_text("utf-8") == describe_tables(demo), "Run `make docs`."


@pytest.mark.parametrize("number", range(max(len(QUERIES), 12)))
def test_each_query_finds_something_in_the_demo(demo, number):
    assert query(demo, QUERIES[number])


def commands(command, words=("trinos",)):
    if not hasattr(command, "commands"):
        yield " ".join(words), command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*words, name))


def test_every_command_and_option_is_documented():
    rows = re.findall(
        r"^\| `(trinos[a-z ]*[a-z])(.*)", (ROOT / "docs/commands.md").read_text("utf-8"), re.MULTILINE
    )
    found = dict(commands(typer.main.get_command(app)))
    assert {name for name, _ in rows} == set(found)
    for name, row in rows:
        options = {
            word for parameter in found[name].params for word in parameter.opts if word.startswith("--")
        }
        assert set(re.findall(r"--[a-z-]+", row)) == options - {"--home"}, name
        assert "Example: " in found[name].help, name


def test_every_setting_is_documented():
    documented = re.findall(r"^\| `([a-z_]+)`", (ROOT / "docs/settings.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(documented) == sorted(Settings.model_fields)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text("utf-8")
