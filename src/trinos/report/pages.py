"""Fills the templates."""

import json
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps

from trinos.report.charts import charts
from trinos.report.opening import opening
from trinos.report.style import theme
from trinos.report.tables import Tables, report_tables
from trinos.report.wording import Wording

_dumps = partial(json.dumps, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class Pages:
    """What both pages share: everything that follows from the public tables."""

    def __init__(self, public: Tables, language: str, vega: str) -> None:
        tables = report_tables(public)
        say = Wording(language)
        rows = _Rows(tables)
        [overview] = rows["overview"]
        cities = [row["city"] for row in rows["cities"]]
        months = {row["slot"]: row["month"] for row in rows["months"]}
        specs = charts(tables, say)
        charted = sorted({spec["usermeta"]["table"] for spec in specs.values()})
        figures = {
            "charts": specs,
            "tables": {name: _columns(tables[name]) for name in charted},
            "names": {
                "city": list(map(say.city, cities)),
                "slot": {slot: say.month(month) for slot, month in months.items()},
                "topic": {row["topic_id"]: say.terms(row["label"]) for row in rows["topic_cards"]},
                "state": say.texts["states"],
                "polarity": say.texts["polarities"],
            },
            "months": [
                (row["slot"], row["month"].month, say.short_month(row["month"]), row["partial"])
                for row in rows["months"]
            ],
            "interval": say.texts["formats"]["interval"],
            "theme": theme(say),
        }
        self._context = {
            "say": say,
            "rows": rows,
            "overview": overview,
            "cities": cities,
            "months": months,
            "opening": opening(overview, rows["flagged_changes"], cities, say),
            "figures": htmlsafe_json_dumps(figures, _dumps),
            "vega": vega,
        }

    def report(self) -> str:
        return _templates().get_template("report.html").render(self._context)

    def review(self, private: Tables) -> str:
        return _templates().get_template("review.html").render(self._context, private=_Rows(private))


class _Rows(dict[str, list[dict[str, Any]]]):
    """Tables as Python rows, converted when first asked for."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def __missing__(self, name: str) -> list[dict[str, Any]]:
        return self.setdefault(name, self._tables[name].to_pylist())


def _columns(table: pa.Table) -> dict[str, list[object]]:
    """A table by column, which is far shorter than by row, with no more digits than a chart shows."""
    return {name: _rounded(table[name]).to_pylist() for name in table.column_names}


def _rounded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_floating(column.type):
        return column
    return pc.if_else(pc.is_finite(column), pc.round(column, 4), None)


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("trinos.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
