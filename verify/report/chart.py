"""The chart at the top of the index of proofs: a pair of stacked bars for each dialect."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from html import escape

Counts = Mapping[str, int]
"""By the name of a series."""

_WIDTH, _LABELS, _BAR, _GAP, _LEGEND = 720, 70, 13, 12, 30
# Okabe and Ito's colours, which readers who are colour-blind can tell apart.
_COLOURS = ("#009e73", "#d55e00", "#e69f00", "#56b4e9", "#999999", "#cc79a7", "#0072b2", "#f0e442")


def _text(x: float, y: float, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}">{escape(words)}</text>'


def _box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.0f}" width="{width:.1f}" height="{_BAR - 1}" fill="{colour}"/>'


def _bar(counts: Counts, y: float, scale: float, colours: Mapping[str, str]) -> Iterator[str]:
    x: float = _LABELS
    for series in filter(counts.get, colours):
        yield _box(x, y, counts[series] * scale, colours[series])
        x += counts[series] * scale
    yield _text(x + 5, y + _BAR - 3, " + ".join(str(counts[series]) for series in filter(counts.get, colours)))


def chart(bars: Mapping[str, Sequence[Counts]], series: Sequence[str]) -> str:
    """An SVG image with some bars for each name. It has a white ground, so that a dark page shows it too."""
    colours = dict(zip(series, _COLOURS, strict=False))
    longest = max((sum(counts.values()) for own in bars.values() for counts in own), default=0)
    scale, parts = (_WIDTH - _LABELS - 110) / max(longest, 1), list[str]()
    x = y = 10
    for name, colour in colours.items():
        parts += [_box(x, y, _BAR - 1, colour), _text(x + _BAR + 3, y + _BAR - 3, name)]
        x += _BAR + 20 + 6 * len(name)
    y += _LEGEND
    for name, own in bars.items():
        parts.append(_text(10, y + _BAR + 3, name))
        for counts in own:
            parts += _bar(counts, y, scale, colours)
            y += _BAR
        y += _GAP
    style = 'font-family="sans-serif" font-size="11"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y}" {style}>'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
