"""Starts throw-away servers on loopback, and runs closed loops of Sign against them."""

import json
import os
import re
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

MODES = ("off", "request", "shared")
# A call may wait for a whole turn of all the clients, which takes minutes.
CALL_TIMEOUT = "1h"
TICK = 1 / os.sysconf("SC_CLK_TCK")


class StudyError(Exception):
    pass


class Setup(NamedTuple):
    algorithm: str
    backend: str
    mode: str
    clients: int


@dataclass
class Cell:
    """The runs of one setup, taken together."""

    rates: list[float] = field(default_factory=list)
    calls: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    # This is the worst run's p99, so it is never below that of all the calls together.
    p99_ms: float = 0
    inversions: int = 0
    elements: int = 0
    batches: int = 0
    rounds: float = 0

    def add(self, report: dict[str, Any], cpu_seconds: float) -> None:
        batching = report["batching"]
        if not batching["available"]:
            raise StudyError(batching["reason"])
        self.rates.append(report["ok_per_second"])
        self.calls += report["ok"]
        self.seconds += report["elapsed_seconds"]
        self.cpu_seconds += cpu_seconds
        self.p99_ms = max(self.p99_ms, report["latency_ms"]["p99"])
        self.inversions += batching["inversions"]
        self.elements += batching["inverted_elements"]
        self.batches += batching["batches"]
        self.rounds += batching["batches"] * batching["rounds_per_batch"]["mean"]

    @property
    def rate(self) -> float:
        return self.calls / self.seconds

    @property
    def cpu_ms(self) -> float:
        # The kernel counts in ticks, and a very short run may get none.
        return 1000 * max(self.cpu_seconds, TICK) / self.calls

    @property
    def per_inversion(self) -> float:
        return self.elements / max(self.inversions, 1)

    @property
    def per_batch(self) -> float:
        return self.rounds / max(self.batches, 1)


def run_json(*command: object) -> Any:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode != 0:
        raise StudyError(f"{Path(str(command[0])).name} failed:\n{done.stderr}")
    return json.loads(done.stdout)


class Server:
    """An isosignd with its data in `folder`. It ends with its `with` block."""

    def __init__(self, programs: Path, folder: Path, **flags: object) -> None:
        self.programs = programs
        self.log = folder.with_suffix(".log")
        flags |= {"listen": "127.0.0.1:0", "metrics-listen": "127.0.0.1:0"}
        flags |= {"data-dir": folder, "queue-bound": CALL_TIMEOUT}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [str(programs / "isosignd"), "--allow-broken"]
                + [f"--{name}={value}" for name, value in flags.items()],
                stdout=log,
                stderr=log,
            )

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        # The server is killed, since its data is thrown away.
        self.process.kill()
        self.process.wait()

    def wait_until_ready(self) -> None:
        """Waits for the line of the log that says which ports the server took."""
        listening = re.compile(r'^.*"listening".*\n', re.MULTILINE)
        deadline = time.monotonic() + 30
        while not (line := listening.search(self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise StudyError(f"isosignd did not start:\n{self.log.read_text()}")
            time.sleep(0.1)
        settings = json.loads(line[0])
        self.address, self.metrics = settings["address"], settings["metrics_address"]

    def add_key(self, algorithm: str) -> None:
        """Makes the key, and checks one signature, which also warms the server."""
        client = [self.programs / "isosign", "--server", self.address, "--json"]
        run_json(*client, "key", "create", algorithm, "--algorithm", algorithm)
        self.load("--key", algorithm, "--duration=1ms", "--samples=1")

    def measure(self, setup: Setup, seconds: float, cell: Cell) -> None:
        before = self._cpu_seconds()
        flags = [f"--concurrency={setup.clients}", f"--duration={seconds:f}s"]
        report = self.load("--key", setup.algorithm, *flags, "--samples=0")
        cell.add(report, self._cpu_seconds() - before)

    def peak_memory_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024

    def _cpu_seconds(self) -> float:
        # These are fields 14 and 15 of proc(5); the second may hold spaces.
        stat = Path(f"/proc/{self.process.pid}/stat").read_text()
        user, system = stat.rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) * TICK

    def load(self, *flags: object) -> Any:
        """Returns the report of a run of isosign-load against this server."""
        if not any(str(flag).startswith("--timeout") for flag in flags):
            flags += (f"--timeout={CALL_TIMEOUT}",)
        return run_json(
            self.programs / "isosign-load",
            *("--server", self.address, "--metrics", self.metrics),
            *("--warmup=0", "--json=-", *flags),
        )


def library_sign_ms(programs: Path, algorithm: str, backend: str) -> float:
    """Returns the CPU time of one signature with no server, on one worker."""
    report = run_json(
        programs / "isosign",
        *("--json", "--allow-broken", "speed"),
        *("--algorithm", algorithm, "--backend", backend),
    )
    return float(report["algorithms"][0]["operations"]["sign"]["ms"])


@dataclass
class Results:
    algorithms: list[str]
    backends: list[str]
    clients: list[int]
    workers: int
    cells: dict[Setup, Cell] = field(default_factory=dict)
    # The library's CPU time for one signature, by algorithm and backend.
    library_ms: dict[tuple[str, str], float] = field(default_factory=dict)
    # The peak memory of any server, by backend.
    memory_mib: dict[str, float] = field(default_factory=dict)
