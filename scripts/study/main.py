"""Measures what batching gains, and writes a Markdown page and an SVG plot.

Starts a throw-away server on loopback for each backend and mode, and loads one
at a time with a closed loop. The first algorithm leads the page, with Sign and
Verify. The others get Sign alone, for half as long. Run it on an idle machine.
"""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import product
from pathlib import Path

from .markdown import count_of, figure
from .measure import Server, StudyError, library_ms, prepare_process
from .page import page
from .plot import plot
from .results import MODES, Cell, Results, Setting, Setup, Workload

BUILD = Path(__file__).resolve().parents[2] / "build"
PROGRAMS = ("isosignd", "isosign", "isosign-load")
ALGORITHMS = "sqisign-p324,isopok-p434,sius-p764,yoo-p751"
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
    add("--algorithms", type=names, default=ALGORITHMS, help="separated by commas")
    add("--backends", type=names, default="ifma,mulx", help="fastest first")
    add("--clients", type=counts, default="1,8,64", help="counts, separated by commas")
    add("--seconds", type=float, default=3, help="least time for each setup")
    add(
        "--longest-turn",
        type=float,
        default=4,
        help="leave out a setup if one call for each client takes more seconds",
    )
    cpus = len(os.sched_getaffinity(0))
    add("--workers", type=int, default=cpus, help="the workers of each server")
    arguments = parser.parse_args()
    if not 0.01 <= arguments.seconds <= 3600:
        parser.error("--seconds must be from 0.01 to 3600")
    if not arguments.longest_turn >= 0:
        parser.error("--longest-turn must be at least 0")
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


class Study:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.servers: dict[Setting, Server] = {}
        self.results = Results(
            arguments.backends, arguments.clients, arguments.workers, RUNS
        )

    def run(self, folder: Path, stack: ExitStack) -> Results:
        self.start_servers(folder, stack)
        for algorithm in self.arguments.algorithms:
            self.measure_algorithm(algorithm)
        for backend in self.results.backends:
            servers = [self.servers[Setting(backend, mode)] for mode in MODES]
            self.results.memory_mib[backend] = max(map(Server.peak_memory_mib, servers))
        return self.results

    def start_servers(self, folder: Path, stack: ExitStack) -> None:
        for backend, mode in product(self.results.backends, MODES):
            data = folder / f"server-{len(self.servers)}"
            flags = dict(backend=backend, batching=mode, workers=self.results.workers)
            server = stack.enter_context(Server(self.arguments.bin, data, **flags))
            self.servers[Setting(backend, mode)] = server
            server.wait_until_ready()
            for algorithm in self.arguments.algorithms:
                server.add_key(algorithm)

    def measure_algorithm(self, algorithm: str) -> None:
        library = {
            backend: library_ms(self.arguments.bin, algorithm, backend)
            for backend in self.results.backends
        }
        leads = algorithm == self.arguments.algorithms[0]
        operations = ["sign"]
        # An undeniable algorithm has no Verify.
        if leads and "verify" in library[self.results.backends[0]]:
            operations.append("verify")
            # A server's first Verify also loads the public key.
            for server in self.servers.values():
                server.measure(algorithm, "verify", clients=1, seconds=0.001)
        seconds = self.arguments.seconds if leads else self.arguments.seconds / 2
        for operation in operations:
            workload = Workload(algorithm, operation)
            for backend, times in library.items():
                self.results.library_ms[workload, backend] = times[operation]
            for clients in self.results.clients:
                setups = [Setup(workload, one, clients) for one in self.servers]
                self.measure_together(list(filter(self.fits, setups)), seconds)

    def fits(self, setup: Setup) -> bool:
        """Says whether a setup is quick enough. A run waits for all its calls."""
        if setup.clients == self.results.clients[0]:
            return True
        call_ms = self.results.library_ms[setup.workload, setup.setting.backend]
        turn = setup.clients * call_ms / 1000 / self.results.workers
        return bool(turn <= self.arguments.longest_turn)

    def measure_together(self, setups: list[Setup], seconds: float) -> None:
        """Measures setups that differ only in their server."""
        cells = {setup: Cell() for setup in setups}
        for _, (workload, setting, clients) in product(range(RUNS), setups):
            report = self.servers[setting].measure(*workload, clients, seconds / RUNS)
            cells[Setup(workload, setting, clients)].add(report)
        for (workload, setting, clients), cell in cells.items():
            say(
                f"{' '.join(workload)}, {setting}, {count_of(clients, 'client')}: "
                f"{figure(cell.rate.value)} calls a second, "
                f"{figure(cell.cpu_ms.value)} ms of CPU each"
            )
        self.results.cells |= cells


def main() -> None:
    arguments = parse_arguments()
    prepare_process()
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            results = Study(arguments).run(Path(folder), stack)
        text = page(results, "batching-study.svg")
        print(text, end="")
        (arguments.out / "batching-study.md").write_text(text, "utf-8")
        (arguments.out / "batching-study.svg").write_text(plot(results), "utf-8")
    except (StudyError, OSError) as error:
        sys.exit(f"batching-study: {error}".rstrip())
    except KeyboardInterrupt:
        sys.exit(130)
    say(f"Wrote batching-study.md and batching-study.svg in {arguments.out}")
