"""Draws the headline ratios as SVG, with no background, in colors for light and dark pages."""

import math
import statistics
from collections.abc import Iterable
from xml.sax.saxutils import escape

from bench.results import Row

INK = "#747d88"
COLORS = ["#2f81f7", "#d9822b", "#3fa66a"]
WIDTH, LEFT, RIGHT, TOP = 760, 210, 700, 70
BAR, GAP = 16, 16


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    size = f'width="{width:.1f}" height="{height}"'
    return f'<rect x="{x:.1f}" y="{y}" {size} rx="2" fill="{color}"/>'


def headline_ratios(rows: Iterable[Row]) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, list[float]]] = {}
    for row in rows:
        if row.headline:
            found.setdefault(row.headline, {}).setdefault(row.name, []).append(row.ratio)
    return {
        headline: {name: statistics.geometric_mean(ratios) for name, ratios in bars.items()}
        for headline, bars in found.items()
    }


def draw(groups: dict[str, dict[str, float]], caption: str) -> str:
    """Bars start at 1, the peer's speed, on a scale where each doubling is one step."""
    ratios = [1.0, 2.0, *(ratio for bars in groups.values() for ratio in bars.values())]
    low, high = math.floor(math.log2(min(ratios))), math.ceil(math.log2(max(ratios)))
    names = list(dict.fromkeys(name for bars in groups.values() for name in bars))
    colors = {name: COLORS[i % len(COLORS)] for i, name in enumerate(names)}

    def x_of(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - low) / (high - low)

    title = "How many times faster rowcast loads"
    marks = [text(0, 18, title, 'font-size="17" font-weight="600"')]
    for i, name in enumerate(names):
        marks += [
            box(LEFT + i * 140, 36, 12, 12, colors[name]),
            text(LEFT + i * 140 + 18, 47, name),
        ]
    y = TOP
    for headline, bars in groups.items():
        marks.append(text(LEFT - 14, y + len(bars) * BAR / 2 + 4, headline, 'text-anchor="end"'))
        for name, ratio in bars.items():
            start, end = sorted([x_of(1), x_of(ratio)])
            marks.append(box(start, y, end - start, BAR - 2, colors[name]))
            marks.append(text(end + 6, y + BAR - 4, f"{ratio:.1f}×", 'font-weight="600"'))
            y += BAR
        y += GAP
    grid = []
    for step in range(low, high + 1):
        x, opacity = x_of(2.0**step), 0.2 if step else 1
        grid.append(f'<path d="M{x:.1f} {TOP - 8}V{y - 8}" stroke="{INK}" opacity="{opacity}"/>')
        grid.append(text(x, y + 8, f"{2.0**step:g}×", 'text-anchor="middle" font-size="12"'))
    marks.append(text(0, y + 34, caption, 'font-size="12"'))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 42}" width="{WIDTH}" '
        f'role="img" fill="{INK}" font-family="Helvetica, Arial, sans-serif" font-size="13">'
    )
    return "\n".join([head, f"<title>{title}</title>", *grid, *marks, "</svg>\n"])
