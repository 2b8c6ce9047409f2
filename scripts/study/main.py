"""Measures what batching gains, and writes a Markdown page and an SVG plot.

Starts a throw-away server on loopback for each backend and mode, and loads one
at a time with a closed loop of Sign. Run it on an idle machine.
"""

import argparse
import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import product
from pathlib import Path

from .measure import MODES, Cell, Results, Server, Setup, StudyError, library_sign_ms
from .page import page
from .plot import plot

BUILD = Path(__file__).resolve().parents[2] / "build"
PROGRAMS = ("isosignd", "isosign", "isosign-load")
# A setup's time is split into runs that alternate with the other setups', so
# that a machine that drifts slows them all alike.
RUNS = 3


def names(text: str) -> list[str]:
    return list(dict.fromkeys(text.split(",")))


def counts(text: str) -> list[int]:
    numbers = sorted({int(part) for part in text.split(",")})
    if numbers[0] < 1:
        raise ValueError
    return numbers


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="batching-study",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--out", type=Path, default=BUILD / "study", help="folder for both files")
    add("--bin", type=Path, default=BUILD / "bin", help="folder of the programs")
    add("--algorithms", type=names, default="sius-p764,yoo-p751", help="a list")
    add("--backends", type=names, default="ifma,mulx", help="the last is the base")
    add("--clients", type=counts, default="1,8,64", help="a list")
    add("--seconds", type=float, default=2.1, help="least time for each setup")
    add("--workers", type=int, default=len(os.sched_getaffinity(0)), help="a server")
    arguments = parser.parse_args()
    if not 0.01 <= arguments.seconds <= 3600:
        parser.error("--seconds must be from 0.01 to 3600")
    if arguments.workers < 1:
        parser.error("--workers must be at least 1")
    for program in PROGRAMS:
        if not os.access(arguments.bin / program, os.X_OK):
            parser.error(f"no {program} in {arguments.bin}: run scripts/quickstart")
    if find_spec("matplotlib") is None:
        parser.error("matplotlib is missing: run scripts/install-packages study")
    return arguments


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def measure_level(
    servers: dict[tuple[str, str], Server],
    cells: dict[Setup, Cell],
    seconds: float,
) -> None:
    """Measures setups that differ only in their server."""
    for _ in range(RUNS):
        for setup, cell in cells.items():
            # A run waits for every call that it starts, so one may be enough.
            if cell.seconds < seconds:
                servers[setup.backend, setup.mode].measure(setup, seconds / RUNS, cell)
    for setup, cell in cells.items():
        say(f"{' '.join(map(str, setup))}: {cell.rate:.4g} signatures a second")


def study(arguments: argparse.Namespace, folder: Path, stack: ExitStack) -> Results:
    results = Results(
        arguments.algorithms, arguments.backends, arguments.clients, arguments.workers
    )
    servers: dict[tuple[str, str], Server] = {}
    for backend, mode in product(results.backends, MODES):
        flags = {"backend": backend, "batching": mode, "workers": results.workers}
        server = Server(arguments.bin, folder / f"server-{len(servers)}", **flags)
        servers[backend, mode] = stack.enter_context(server)
        server.wait_until_ready()
        for algorithm in results.algorithms:
            server.add_key(algorithm)

    for algorithm in results.algorithms:
        for clients in results.clients:
            cells = {Setup(algorithm, *key, clients): Cell() for key in servers}
            measure_level(servers, cells, arguments.seconds)
            results.cells |= cells
        for backend in results.backends:
            library_ms = library_sign_ms(arguments.bin, algorithm, backend)
            results.library_ms[algorithm, backend] = library_ms
    for backend in results.backends:
        peaks = [servers[backend, mode].peak_memory_mib() for mode in MODES]
        results.memory_mib[backend] = max(peaks)
    return results


def main() -> None:
    arguments = parse_arguments()
    # The user's own server, certificates and settings must play no part.
    for name in [name for name in os.environ if name.startswith("ISOSIGN_")]:
        del os.environ[name]
    # So that the servers are stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            results = study(arguments, Path(folder), stack)
        text = page(results, "batching-study.svg")
        print(text, end="")
        (arguments.out / "batching-study.md").write_text(text, "utf-8")
        rates = {setup: cell.rate for setup, cell in results.cells.items()}
        p99_ms = {setup: cell.p99_ms for setup, cell in results.cells.items()}
        (arguments.out / "batching-study.svg").write_text(plot(rates, p99_ms), "utf-8")
    except (StudyError, OSError) as error:
        sys.exit(f"batching-study: {error}".rstrip())
    except KeyboardInterrupt:
        sys.exit(130)
    say(f"Wrote batching-study.md and batching-study.svg in {arguments.out}")
