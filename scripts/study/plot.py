"""The study's plot: a row of panels for each algorithm and backend."""

import math
from collections.abc import Callable
from html import escape
from itertools import product

from .measure import MODES, Results, Setup
from .page import figure

# Told apart by lightness too, for print and for colour-blind readers.
COLOURS = dict(zip(MODES, ("#b9c0ca", "#e09a2d", "#2563c9")))
PANEL_WIDTH, PANEL_HEIGHT, MARGIN, LEGEND_HEIGHT = 440, 190, 24, 44
BARS_HEIGHT = 112


def text(x: float, y: float, words: str, style: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
        f' fill="{colour}"/>'
    )


def linear(values: list[float]) -> Callable[[float], float]:
    return lambda value: value / max(values)


def logarithmic(values: list[float]) -> Callable[[float], float]:
    floor = min(values) / 2
    return lambda value: math.log(value / floor) / math.log(max(values) / floor)


def panel(
    title: str, groups: dict[int, list[float]], scale: Callable[[float], float]
) -> str:
    """A group of bars for each number of clients, each labelled with its value."""
    base = BARS_HEIGHT + 40
    group_width = PANEL_WIDTH / len(groups)
    slot = group_width / (len(MODES) + 0.5)
    parts = [text(0, 14, title, 'font-size="13" font-weight="bold"')]
    for index, (clients, values) in enumerate(groups.items()):
        middle = (index + 0.5) * group_width
        label = f"{clients} client" + "s" * (clients != 1)
        parts.append(text(middle, base + 17, label))
        for place, (mode, value) in enumerate(zip(MODES, values), -1):
            x, height = middle + place * slot, BARS_HEIGHT * scale(value)
            parts.append(
                box(x - 0.45 * slot, base - height, 0.9 * slot, height, COLOURS[mode])
            )
            parts.append(text(x, base - height - 4, figure(value)))
    return "\n".join([*parts, box(0, base, PANEL_WIDTH, 1, "#5b6572")])


def plot(results: Results) -> str:
    rows = list(product(results.algorithms, results.backends))
    width = 2 * PANEL_WIDTH + 3 * MARGIN
    height = LEGEND_HEIGHT + len(rows) * PANEL_HEIGHT
    parts = [box(0, 0, width, height, "#fff")]
    for index, mode in enumerate(MODES):
        x = MARGIN + 160 * index
        parts.append(box(x, 15, 12, 12, COLOURS[mode]))
        parts.append(text(x + 18, 25, f"--batching {mode}", 'font-size="12"'))

    columns = [
        ("signatures a second", "rate", linear),
        ("p99 in ms, log scale", "p99_ms", logarithmic),
    ]
    for (row, (algorithm, backend)), (column, (unit, name, scale)) in product(
        enumerate(rows), enumerate(columns)
    ):
        values = {
            setup: getattr(cell, name)
            for setup, cell in results.cells.items()
            if setup.algorithm == algorithm
        }
        groups = {
            clients: [values[Setup(algorithm, backend, m, clients)] for m in MODES]
            for clients in results.clients
        }
        # An algorithm has one scale on every backend, so the lanes' gain shows.
        title = f"{algorithm} on {backend}: {unit}"
        body = panel(title, groups, scale(list(values.values())))
        x = MARGIN + column * (PANEL_WIDTH + MARGIN)
        y = LEGEND_HEIGHT + row * PANEL_HEIGHT
        parts.append(f'<g transform="translate({x} {y})">\n{body}\n</g>')

    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        f' width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="11" fill="#1b212b">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
