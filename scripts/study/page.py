"""Writes the study's tables as Markdown."""

import platform
import re
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from .measure import MODES, Cell, Results, Setup


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def spread(cell: Cell) -> str:
    if len(cell.rates) < 2:
        return ""
    return f" ±{(max(cell.rates) - min(cell.rates)) / 2 / cell.rate:.0%}"


def throughput(results: Results) -> str:
    rows = []
    for algorithm, backend, clients in product(
        results.algorithms, results.backends, results.clients
    ):
        cells = [results.cells[Setup(algorithm, backend, m, clients)] for m in MODES]
        rows.append(
            [f"`{algorithm}`", backend, clients]
            + [figure(cell.rate) + spread(cell) for cell in cells]
            + [figure(cell.p99_ms) for cell in cells]
            + [f"{cells[2].rate / cells[1].rate:.2f}×"]
        )
    header = ["Algorithm", "Backend", "Clients"]
    header += [f"{mode}, /s" for mode in MODES] + [f"{mode}, p99 ms" for mode in MODES]
    return table([*header, "shared ÷ request"], rows)


def gains(results: Results) -> str:
    """Returns the table of gains, in which each row changes only one thing."""
    base = results.backends[-1]
    changes = [
        ("Inversions, within a request", (base, "off"), (base, "request")),
        ("Inversions, across requests", (base, "request"), (base, "shared")),
    ]
    for backend in results.backends[:-1]:
        changes += [
            ("Lanes, within a request", (base, "request"), (backend, "request")),
            ("Lanes, across requests too", (base, "shared"), (backend, "shared")),
            ("Everything", (base, "off"), (backend, "shared")),
        ]
    rows = []
    for algorithm, (name, *sides) in product(results.algorithms, changes):
        old, new = (
            results.cells[Setup(algorithm, *side, results.clients[-1])]
            for side in sides
        )
        rows.append(
            [f"`{algorithm}`", name, " → ".join(" ".join(side) for side in sides)]
            + [f"{new.rate / old.rate:.2f}×", f"{old.cpu_ms / new.cpu_ms:.2f}×"]
            + [f"{figure(old.per_inversion)} → {figure(new.per_inversion)}"]
            + [f"{figure(old.per_batch)} → {figure(new.per_batch)}"]
        )
    header = ["Algorithm", "Gain from", "Compares", "Throughput", "By CPU time"]
    return table([*header, "Elements an inversion", "Rounds a batch"], rows)


def against_library(results: Results) -> str:
    rows = []
    for (algorithm, backend), library_ms in results.library_ms.items():
        cell = results.cells[Setup(algorithm, backend, "shared", results.clients[-1])]
        ideal = 1000 * results.workers / library_ms
        rows.append(
            [f"`{algorithm}`", backend]
            + [figure(value) for value in (library_ms, cell.cpu_ms, ideal, cell.rate)]
            + [f"{cell.rate / ideal:.0%}", figure(cell.cpu_seconds / cell.seconds)]
        )
    header = ["Algorithm", "Backend", "Library, CPU ms", "Server, CPU ms"]
    header += ["Library, /s", "Server, /s", "Server ÷ library"]
    return table([*header, "CPUs that the server had"], rows)


def processor() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return str(models[0]) if models else platform.machine()


def page(results: Results, plot_name: str) -> str:
    most = results.clients[-1]
    memory = " and ".join(
        f"{mib:.0f} MiB on {backend}" for backend, mib in results.memory_mib.items()
    )
    return f"""\
# What batching gains

From `scripts/batching-study` on {processor()}, with {results.workers} workers.
The harness ran on the same CPUs.

## Throughput and latency of Sign

![Throughput and p99 for each mode]({plot_name})

{throughput(results)}

Each run of the closed loop starts from an idle server and waits for its last call, so
no signature is counted in part. ± is half the range of a setup's runs, and is missing
where one run took all its time. Such a figure carries all the drift of the machine,
which can be [large](performance.md#method). p99 is that of the worst run.

## Inversions and lanes apart

With {most} clients. A backend with no lanes can gain only from inversions, and one mode
on two backends differs by the lanes. A gain within the ± above is noise. "By CPU time"
compares signatures for each second of the server's CPU, which other load disturbs less.

{gains(results)}

## The server against the library

With {most} clients and `shared`. The library's rate is the number of workers over the
CPU time that `isosign speed` gives for one signature.

{against_library(results)}

The servers' peak resident memory was {memory}.
"""
