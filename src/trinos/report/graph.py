"""The graph of related terms. It is in Vega, because Vega-Lite cannot lay out a network."""

from typing import Any

from trinos.report.style import INK, SHADES

# Words are wide and low, so they are kept apart as circles on a taller sheet, which is then squeezed.
_SQUEEZE = 2
_AREA_PER_TERM = 7000


def graph(terms: int) -> dict[str, Any]:
    pulls = [
        {"force": "link", "links": "springs"},
        {"force": "nbody", "strength": -150, "distanceMin": 20},
        {"force": "x", "x": 0, "strength": {"signal": f"0.12 * {_SQUEEZE} * height / width"}},
        {"force": "y", "y": 0, "strength": {"signal": f"0.12 * width / height / {_SQUEEZE}"}},
    ]
    collide = {"force": "collide", "radius": {"expr": "14 + 3.6 * length(datum.term)"}, "iterations": 4}
    # Groups untangle first, while words can still pass through each other.
    layout = [{"type": "force", "static": True, "forces": forces} for forces in (pulls, [*pulls, collide])]
    layout[1]["alpha"] = 0.4
    pairs = {"type": "flatten", "fields": ["neighbours"], "as": ["target"]}
    place = {"x": {"scale": "x", "field": "x"}, "y": {"scale": "y", "field": "y"}}
    line = place | {"x2": {"scale": "x", "field": "far.x"}, "y2": {"scale": "y", "field": "far.y"}}
    word = place | _values(align="center", baseline="middle", fontSize=13) | {"text": {"field": "term"}}
    return {
        "usermeta": {"table": "graph"},
        "signals": [{"name": "height", "update": f"80 + {terms * _AREA_PER_TERM} / width"}],
        "data": [
            _derived("springs", "graph", pairs, {"type": "formula", "expr": "datum.node", "as": "source"}),
            _derived("nodes", "graph", *layout),
            _derived(
                "lines",
                "nodes",
                pairs,
                {"type": "lookup", "from": "nodes", "key": "node", "fields": ["target"], "as": ["far"]},
            ),
        ],
        "scales": [_fitted("x", "width", 45), _fitted("y", "height", 12)],
        "marks": [
            _mark("rule", "lines", line | _values(stroke=SHADES[1], strokeWidth=1.5)),
            _mark("text", "nodes", word | _values(stroke="white", strokeWidth=6, strokeJoin="round")),
            _mark("text", "nodes", word | _values(fill=INK)),
        ],
    }


def _values(**properties: object) -> dict[str, Any]:
    return {name: {"value": value} for name, value in properties.items()}


def _derived(name: str, source: str, *transforms: object) -> dict[str, Any]:
    return {"name": name, "source": source, "transform": transforms}


def _fitted(field: str, side: str, margin: int) -> dict[str, Any]:
    ends = [margin, {"signal": f"{side} - {margin}"}]
    return {"name": field, "domain": {"data": "nodes", "field": field}, "range": ends, "zero": False}


def _mark(kind: str, data: str, properties: object) -> dict[str, Any]:
    return {"type": kind, "from": {"data": data}, "encode": {"update": properties}}
