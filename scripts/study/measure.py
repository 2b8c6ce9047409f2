"""Starts throw-away servers on loopback, and runs isosign-load against them."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

# A call may wait for a whole turn of all the clients, which takes minutes.
CALL_TIMEOUT = "1h"
TICK = 1 / os.sysconf("SC_CLK_TCK")


class StudyError(Exception):
    pass


def prepare_process() -> None:
    """Makes this process ready to start throw-away servers."""
    # The user's own server, certificates and settings must play no part.
    for name in [name for name in os.environ if name.startswith("ISOSIGN_")]:
        del os.environ[name]
    # Leaving by an exception stops the servers and removes their folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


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

    def measure(self, key: str, operation: str, clients: int, seconds: float) -> Any:
        """Returns the report of a closed loop, in which every call is valid."""
        flags = [f"--concurrency={clients}", f"--duration={seconds:f}s"]
        checks = ["--samples=0", "--invalid-share=0"]
        return self.load("--key", key, "--op", operation, *flags, *checks)

    def peak_memory_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024

    def load(self, *flags: object) -> Any:
        """Returns the report of a run of isosign-load against this server."""
        if not any(str(flag).startswith("--timeout") for flag in flags):
            flags += (f"--timeout={CALL_TIMEOUT}",)
        return run_json(
            self.programs / "isosign-load",
            *("--server", self.address, "--metrics", self.metrics),
            *("--warmup=0", "--json=-", *flags),
        )


def library_ms(programs: Path, algorithm: str, backend: str) -> dict[str, float]:
    """Returns the CPU time of each operation with no server, on one worker."""
    report = run_json(
        programs / "isosign",
        *("--json", "--allow-broken", "speed"),
        *("--algorithm", algorithm, "--backend", backend),
    )
    operations = report["algorithms"][0]["operations"]
    return {name: float(times["ms"]) for name, times in operations.items()}
