"""The charting library, as one script to place inside a page."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

import vl_convert

# Bundling takes longer than everything else in a report.
_bundle = cache(vl_convert.javascript_bundle)


def vega_script(cache_folder: Path) -> str:
    """Vega, Vega-Lite and Vega-Embed, kept in the folder from one run to the next."""
    path = cache_folder / f"vega_{version('vl-convert-python')}.js"
    if not path.exists():
        draft = path.with_suffix(".new")
        draft.write_text(_bundle(), encoding="utf-8")
        draft.replace(path)
    return path.read_text(encoding="utf-8")
