"""The Vega-Lite specification of each chart.

No user's text enters a specification or is used as a key: cities, topics and months are numbers here.
page.js adds their names to each row, for tooltips, and passes them as the `names` parameter, for axes.
"""

from typing import Any

import pyarrow.compute as pc

from trinos.report.graph import graph
from trinos.report.style import ACCENT, FAINT, INK, MUTED, POLARITIES, SHADES
from trinos.report.tables import Tables
from trinos.report.wording import Wording

Spec = dict[str, Any]

_POINTS = {"labelExpr": "datum.value ? format(100 * datum.value, '+.0f') : '0'", "tickCount": 4, "grid": True}
_PERCENT = {"format": "~%", "tickCount": 3, "grid": True}
_MONTHS = {"values": {"expr": "ticks.slots"}, "labelExpr": "ticks.labels[datum.value]", "grid": False}
_BY_POLARITY = {"domain": list(POLARITIES), "range": list(POLARITIES.values())}
_ROW_HEIGHT = 24


def charts(tables: Tables, say: Wording) -> dict[str, Spec]:
    """Charts by name. Each reads the table named in its `usermeta`, filtered by its figure's selectors."""
    slots = pc.max(tables["months"]["slot"]).as_py() + 1
    time = _number("slot", _MONTHS, domain=[-0.5, slots - 0.5], nice=False, zero=False)
    reach = _reach(tables, "mood", "net_low", "net_high")
    topic_reach = _reach(tables, "topic_trends", "net_low", "net_high")
    cell = ("city_name", "slot_name", "net_text", "authors", "posts", "state_name")
    topic_month = ("topic_name", "slot_name", "share_text", "net_text", "state_name")
    topic_cell = ("topic_name", "city_name", "slot_name", "share_text")
    shares = [0, _reach(tables, "topic_trends", "share_high")]
    most = max(0.3, _reach(tables, "topic_cells", "share"))
    return {
        "ranking": _ranking(reach, _tips(say, *cell), say),
        "mood": _series("mood", "net", [-reach, reach], time, slots, _tips(say, *cell), 150),
        "trend": _series("topic_trends", "share", shares, time, slots, _tips(say, *topic_month), 90),
        "topic_mood": _series(
            "topic_trends", "net", [-topic_reach, topic_reach], time, slots, _tips(say, *topic_month), 150
        ),
        "topic_by_city": _heatmap("city", slots, most, _tips(say, *topic_cell)),
        "city_by_topic": _heatmap("topic", slots, most, _tips(say, *topic_cell)),
        "graph": graph(len(tables["graph"])),
        "volume": _volume(time, _tips(say, "slot_name", "posts", "authors")),
        "histogram": _histogram(say),
        "zipf": _zipf(say),
        "quality": _sweep("quality", say),
        "perplexity": _sweep("perplexity", say),
        "roc": _curves("false_positive_rate", "recall", say),
        "precision_recall": _curves("recall", "precision", say),
    }


def _reach(tables: Tables, table: str, *columns: str) -> float:
    """How far from zero an axis must go, so that charts side by side can share it."""
    return max(0.1, *(pc.max(pc.abs(tables[table][column])).as_py() or 0 for column in columns))


def _number(field: str, axis: Spec | None = None, title: str | None = None, **scale: object) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, "axis": axis or {}, "scale": scale}


def _named(kind: str, **more: object) -> Spec:
    """A row for each city or topic."""
    axis = {
        "labelExpr": f"names.{kind}[datum.value]",
        "labelLimit": {"expr": "labelRoom"},
        "labelFontSize": 12,
        "labelColor": INK,
    }
    return {"field": f"{kind}_id", "type": "ordinal", "title": None, "axis": axis, **more}


def _tips(say: Wording, *fields: str) -> list[Spec]:
    formats = {"posts": ",", "authors": ",", "rank": ",", "perplexity": ",.0f", "k": "d"}
    formats |= dict.fromkeys(("quality", "npmi", "diversity"), ".3f")
    return [
        {"field": field, "title": say(f"fields.{field}")}
        | ({"type": "quantitative", "format": formats[field]} if field in formats else {})
        for field in fields
    ]


def _layer(mark: str, style: Spec, where: str = "true", **encoding: object) -> Spec:
    return {"transform": [{"filter": where}], "mark": {"type": mark, **style}, "encoding": encoding}


def _chart(table: str, height: int, *layers: Spec, per: str | None = None, **encoding: object) -> Spec:
    """With `per`, the height is that of one line, and there is a line for each value of that field."""
    return {
        "usermeta": {"table": table, "lines": per},
        "data": {"name": table},
        "height": height,
        "encoding": encoding,
        "layer": layers,
    }


def _zero(channel: str) -> Spec:
    return {
        "data": {"values": [{}]},
        "mark": {"type": "rule", "color": MUTED},
        "encoding": {channel: {"datum": 0}},
    }


def _colour(field: str) -> str:
    """Net takes a side only when its whole interval does."""
    sides = (
        f"datum.net_low > 0 ? '{POLARITIES['positive']}' : datum.net_high < 0 ? '{POLARITIES['negative']}'"
    )
    return f"{sides} : '{MUTED}'" if field == "net" else f"'{ACCENT}'"


def _estimates(field: str, size: int, **encoding: object) -> Spec:
    """Solid for a whole month, hollow for a partial one, and a hollow diamond for a poorly covered one."""
    style = {
        "size": size,
        "opacity": 1,
        "strokeWidth": 1.5,
        "stroke": {"expr": _colour(field)},
        "fill": {"expr": f"datum.state == 'full' ? ({_colour(field)}) : 'white'"},
        "shape": {"expr": "datum.state == 'sparse' ? 'diamond' : 'circle'"},
    }
    return _layer("point", style, f"isValid(datum.{field})", **encoding)


def _ranking(reach: float, tips: list[Spec], say: Wording) -> Spec:
    y = _named("city", sort={"field": "order", "op": "max", "order": "descending"})
    y["axis"] |= {"grid": True}
    x = _number("net", _POINTS, domain=[-reach, reach], padding=8)
    shown = "isValid(datum.net)"
    interval = {"strokeWidth": 6, "opacity": 0.3, "color": {"expr": _colour("net")}}
    value = {"x": "width", "dx": 30, "align": "right", "color": INK, "text": {"expr": "datum.net_points"}}
    gap = {"text": say("states.withheld"), "color": MUTED, "fontStyle": "italic", "align": "left", "dx": 6}
    chart = _chart(
        "mood",
        _ROW_HEIGHT,
        _zero("x"),
        _layer("rule", interval, shown, y=y, x=x | {"field": "net_low"}, x2={"field": "net_high"}),
        _estimates("net", 70, x=x, y=y, tooltip=tips),
        _layer("text", value, shown, y=y),
        _layer("text", gap, f"!{shown}", y=y, x={"datum": 0}, tooltip=tips),
        per="city_id",
    )
    order = {"calculate": f"{shown} ? datum.net : -2", "as": "order"}
    return chart | {"transform": [order]}


def _series(
    table: str, field: str, domain: list[float], x: Spec, slots: int, tips: list[Spec], height: int
) -> Spec:
    """An estimate through time. Lines join only months that can be compared."""
    y = _number(field, _POINTS if field == "net" else _PERCENT, domain=domain, nice=False)
    size = 45 if slots <= 18 else 12
    band = {"expr": f"min(9, 0.5 * width / {slots})"}
    interval = {"strokeWidth": band, "opacity": 0.28, "color": {"expr": _colour(field)}}
    column = {"strokeWidth": {"expr": f"0.9 * width / {slots}"}, "clip": True}
    missing = f"!isValid(datum.{field})"
    return _chart(
        table,
        height,
        _layer("rule", column | {"color": FAINT}, missing, x=x),
        _layer("text", {"text": "×", "color": MUTED, "y": 8}, missing, x=x),
        _zero("y"),
        _layer("rule", interval, x=x, y=y | {"field": f"{field}_low"}, y2={"field": f"{field}_high"}),
        _layer("line", {"color": MUTED, "strokeWidth": 1}, x=x, y=y, detail={"field": "stretch"}),
        _layer("point", {"size": 3 * size + 60, "color": INK, "strokeWidth": 1.2}, "datum.flagged", x=x, y=y),
        _estimates(field, size, x=x, y=y),
        _layer("rule", column | {"opacity": 0}, x=x, tooltip=tips),
    )


def _heatmap(kind: str, slots: int, most: float, tips: list[Spec]) -> Spec:
    year_above = "reverse(ticks.labels[datum.value])"
    x = {
        "field": "slot",
        "type": "ordinal",
        "title": None,
        "scale": {"domain": list(range(slots))},
        "axis": _MONTHS | {"orient": "top", "labelAngle": 0, "labelPadding": 18, "labelExpr": year_above},
    }
    shade = {
        "field": "share",
        "type": "quantitative",
        "scale": {"domain": [0, most], "range": SHADES},
        "legend": {"format": "~%", "gradientThickness": 8, "title": None},
    }
    tile = {"stroke": "white", "strokeWidth": {"expr": f"min(1, width / {slots} / 12)"}}
    figure = {
        "text": {"expr": f"width / {slots} < 30 ? '' : format(datum.share, '.0%')"},
        "color": {"expr": "luminance(scale('color', datum.share)) < 0.25 ? 'white' : 'black'"},
    }
    shown = "isValid(datum.share)"
    return _chart(
        "topic_cells",
        _ROW_HEIGHT,
        _layer("rect", tile | {"color": FAINT}, f"!{shown}"),
        _layer("text", {"text": "×", "color": MUTED}, f"!{shown}"),
        _layer("rect", tile, shown, color=shade),
        _layer("text", figure, shown),
        x=x,
        # Cities are numbered in the order to show; topics arrive in it.
        y=_named(kind, sort="ascending" if kind == "city" else None),
        per=f"{kind}_id",
        tooltip=tips,
    )


def _volume(x: Spec, tips: list[Spec]) -> Spec:
    bar = {
        "width": {"expr": "min(60, 0.75 * (scale('x', 1) - scale('x', 0)))"},
        "opacity": {"expr": "datum.state == 'full' ? 1 : 0.45"},
    }
    y = _number("posts", {"format": ",d", "tickCount": 4, "tickMinStep": 1})
    return _chart("mood", 200, _layer("bar", bar), x=x, y=y, tooltip=tips)


def _histogram(say: Wording) -> Spec:
    axis = {"tickCount": 4, "format": "~f", "grid": False}
    return _chart(
        "polarity_histogram",
        200,
        _layer("bar", {"binSpacing": 1}),
        x=_number("score_from", axis, say("corpus.score"), domain=[-1, 1]) | {"bin": "binned"},
        x2={"field": "score_to"},
        y=_number("posts", {"format": ",d", "tickCount": 4, "tickMinStep": 1}) | {"stack": True},
        color={"field": "polarity", "scale": _BY_POLARITY, "legend": None},
        tooltip=_tips(say, "polarity_name", "posts"),
    )


def _zipf(say: Wording) -> Spec:
    axis = {"format": ",d", "tickCount": 3}
    return _chart(
        "zipf",
        220,
        _layer("circle", {"size": 24, "opacity": 0.8}),
        x=_number("rank", axis, say("fields.rank"), type="log", nice=False, padding=6),
        y=_number("posts", axis, say("fields.posts"), type="log", nice=False, padding=6),
        tooltip=_tips(say, "term", "rank", "posts"),
    )


def _sweep(field: str, say: Wording) -> Spec:
    y = _number(field, {"tickCount": 4, "format": ",~f"}, zero=False, padding=10)
    return _chart(
        "sweep",
        200,
        _layer("line", {"color": MUTED, "strokeWidth": 1}, y=y | {"aggregate": "mean"}),
        _layer("circle", {"size": 36}, y=y, tooltip=_tips(say, "k", "npmi", "diversity", field)),
        _layer("point", {"size": 220, "color": INK, "strokeWidth": 1.2}, "datum.chosen", y=y),
        x={"field": "k", "type": "ordinal", "title": say("fields.k"), "axis": {"labelAngle": 0}},
    )


def _curves(x: str, y: str, say: Wording) -> Spec:
    axis = {"format": "~%", "tickCount": 4}
    by_class = {"field": "class", "legend": None}
    return _chart(
        "curves",
        240,
        _layer("line", {"strokeWidth": 2}),
        x=_number(x, axis, say(f"fields.{x}"), domain=[0, 1]),
        y=_number(y, axis, say(f"fields.{y}"), domain=[0, 1]),
        order={"field": "threshold", "type": "quantitative"},
        color=by_class | {"scale": _BY_POLARITY},
        strokeDash=by_class | {"scale": _BY_POLARITY | {"range": [[6, 3], [2, 2], [1, 0]]}},
    )
