"""Draws the study's plot, with a row of panels for each algorithm and backend."""

import io
from collections.abc import Mapping
from itertools import product
from typing import TYPE_CHECKING

from .measure import MODES, Setup
from .page import figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# These differ in lightness too, for print and for colour-blind readers.
COLOURS = dict(zip(MODES, ("#b9c0ca", "#e09a2d", "#2563c9")))
BAR_WIDTH = 1 / (len(MODES) + 0.5)
STYLE = {
    "font.size": 8,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    # Keep text as text, and give the same file for the same figures.
    "svg.fonttype": "none",
    "svg.hashsalt": "isosign",
}

Values = Mapping[Setup, float]


def draw_panel(axes: "Axes", values: Values, algorithm: str, backend: str) -> None:
    """Draws a group of labelled bars for each number of clients."""
    counts = sorted({setup.clients for setup in values})
    for offset, mode in enumerate(MODES, -1):
        places = [group + offset * BAR_WIDTH for group in range(len(counts))]
        heights = [values[Setup(algorithm, backend, mode, n)] for n in counts]
        label = f"--batching {mode}"
        bars = axes.bar(
            places, heights, 0.9 * BAR_WIDTH, color=COLOURS[mode], label=label
        )
        axes.bar_label(bars, [figure(height) for height in heights], padding=2)
    names = [f"{n} client" + "s" * (n != 1) for n in counts]
    axes.set_xticks(range(len(counts)), names)
    axes.yaxis.set_visible(False)


def values_of(algorithm: str, values: Values) -> list[float]:
    return [value for setup, value in values.items() if setup.algorithm == algorithm]


def plot(rates: Values, p99_ms: Values) -> str:
    """Returns the SVG of the throughput and the p99 latency of every setup."""
    # This import is here so that --help works without matplotlib.
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    algorithms = dict.fromkeys(setup.algorithm for setup in rates)
    backends = dict.fromkeys(setup.backend for setup in rates)
    rows = list(product(algorithms, backends))
    svg = io.StringIO()
    with rc_context(STYLE):
        picture = Figure(figsize=(10, 0.4 + 2 * len(rows)), layout="constrained")
        panels = picture.subplots(len(rows), 2, squeeze=False)
        for (algorithm, backend), (left, right) in zip(rows, panels):
            title = f"{algorithm} on {backend}"
            left.set_title(f"{title}: signatures a second", loc="left", weight="bold")
            right.set_title(f"{title}: p99 in ms, log scale", loc="left", weight="bold")
            draw_panel(left, rates, algorithm, backend)
            draw_panel(right, p99_ms, algorithm, backend)
            # An algorithm has one scale on every backend, so the lanes' gain shows.
            latencies = values_of(algorithm, p99_ms)
            left.set_ylim(0, 1.15 * max(values_of(algorithm, rates)))
            right.set_yscale("log")
            right.set_ylim(min(latencies) / 2, 2 * max(latencies))
        # The empty title reserves a line for the legend.
        picture.suptitle(" ", size=16)
        entries = panels[0][0].get_legend_handles_labels()
        picture.legend(*entries, loc="upper left", ncol=len(MODES), frameon=False)
        picture.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()
