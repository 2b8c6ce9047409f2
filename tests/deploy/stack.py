"""Drives a copy of the compose stack as the manual says to."""

import json
import os
import shutil
import subprocess
import time
import urllib.parse
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 180  # Seconds: only a failing test waits this long.


def run(*command, exits=0, **options):
    """Standard output. Standard error goes to pytest."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, **options
    )
    assert done.returncode == exits, f"{command} said {done.stdout}"
    return done.stdout


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(1)


class Stack:
    """A fresh clone in `folder`. `variables` must name its project and images."""

    def __init__(self, folder, variables):
        self.folder = folder
        self.certs = folder / "deploy/secrets/certs"
        self.work = folder / "work"
        self.environment = os.environ | variables
        listing = run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT)
        for name in listing.split("\0")[:-1]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
        self.work.mkdir()

    def up(self, **options):
        return run(self.folder / "deploy/up", env=self.environment, **options)

    def compose(self, words):
        program = self.folder / "deploy/compose"
        return run(program, *words.split(), env=self.environment)

    def container(self, service):
        identifier = self.compose(f"ps --all --quiet {service}").strip()
        return json.loads(run("docker", "inspect", identifier))[0]

    def address(self, service, port):
        return self.compose(f"port {service} {port}").strip()

    def tool(self, image, *command, flags=(), **options):
        """Runs a container that is no part of the stack."""
        image = self.environment[image]
        return run("docker", "run", "--rm", *flags, image, *command, **options)

    def isosign(self, words, certs=None, exits=0):
        """The JSON answer of a client on the host's network, in the folder `work`."""
        flags = [
            "--network=host",
            f"--user={os.getuid()}",
            f"--volume={self.folder}:{self.folder}",
            f"--workdir={self.work}",
        ]
        certs = certs or self.certs
        command = [
            "isosign",
            *words.split(),
            "--json",
            f"--server={self.address('isosignd', 50051)}",
            f"--tls-cert={certs}/admin.crt",
            f"--tls-key={certs}/admin.key",
            f"--tls-ca={self.certs}/ca.crt",
        ]
        answer = self.tool("ISOSIGN_IMAGE", *command, flags=flags, exits=exits)
        return json.loads(answer)


class Prometheus:
    def __init__(self, stack):
        self.address = stack.address("prometheus", 9090)

    def get(self, path, **parameters):
        query = urllib.parse.urlencode(parameters)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://{self.address}/api/v1/{path}?{query}"
        with direct.open(url, timeout=PATIENCE) as response:
            return json.load(response)["data"]

    def query(self, expression):
        """The labels of each series that has a number now."""
        result = self.get("query", query=expression)["result"]
        return [series["metric"] for series in result if series["value"][1] != "NaN"]

    def alerting_rules(self):
        groups = self.get("rules", type="alert")["groups"]
        return [rule for group in groups for rule in group["rules"]]
