"""How the charts look. page.css repeats the colours that it needs."""

from typing import Any

from trinos.report.wording import Wording

# Blue and vermilion, from Okabe and Ito's palette, stay apart under every common kind of colour blindness.
POLARITIES = {"negative": "#d55e00", "neutral": "#8a8f98", "positive": "#0072b2"}
INK = "#1c2430"
MUTED = "#5b6472"
FAINT = "#e6e8ec"
ACCENT = "#5b3f94"
SHADES = ["#f5f2fa", "#bfb0dd", "#7a5fb3", "#38226b"]


def theme(say: Wording) -> dict[str, Any]:
    text = {"labelColor": MUTED, "labelFontSize": 11, "titleColor": MUTED, "titleFontWeight": "normal"}
    return {
        "font": "-apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif",
        "locale": {"number": say.for_vega()},
        # Vega would describe each mark in English. The page names each chart itself.
        "aria": False,
        "background": None,
        "padding": 2,
        "view": {"stroke": None},
        "axis": {**text, "domain": False, "ticks": False, "gridColor": FAINT, "labelPadding": 6},
        "legend": {**text, "orient": "top", "title": None},
        "mark": {"color": ACCENT},
    }
