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
COMPOSES = ["host", "compose2"]

# Docker passes the name of a stopped container on to the host's resolver. This
# keeps such look-ups, and whatever would follow them, inside the stack.
NO_OUTSIDE_DNS = {
    "services": {
        service: {"dns": ["127.0.0.1"]}
        for service in ["replicas", "admin", "harness", "prometheus"]
    }
}


def run(*command, exits=0, **options):
    """Standard output. Standard error goes to pytest."""
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | options
    done = subprocess.run(command, text=True, **options)
    assert done.returncode == exits, f"{command} said {done.stdout}"
    return done.stdout


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(1)


def inspect(container):
    return json.loads(run("docker", "inspect", container))[0]


def published_hosts(inspected):
    ports = inspected["NetworkSettings"]["Ports"].values()
    return [bound["HostIp"] for port in ports for bound in port or []]


class Stack:
    """A fresh clone in `folder`. `variables` must name its project and images."""

    def __init__(self, folder, variables, up_arguments):
        self.folder = folder
        self.up_arguments = up_arguments
        self.certs = folder / "deploy/secrets/certs"
        self.work = folder / "work"
        self.environment = os.environ | variables
        listing = run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT)
        for name in listing.split("\0")[:-1]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
        self.work.mkdir()
        (folder / "deploy/compose.override.yaml").write_text(json.dumps(NO_OUTSIDE_DNS))

    def up(self, arguments=None, **options):
        arguments = self.up_arguments if arguments is None else arguments
        program = self.folder / "deploy/up"
        return run(program, *arguments, env=self.environment, **options)

    def compose(self, words, **options):
        program = self.folder / "deploy/compose"
        return run(program, *words.split(), env=self.environment, **options)

    def containers(self, service):
        """Their names, in order."""
        listing = self.compose(f"--profile replicas ps --all --quiet {service}")
        return sorted(inspect(each)["Name"].lstrip("/") for each in listing.split())

    def container(self, service):
        (name,) = self.containers(service)
        return inspect(name)

    def network(self, name):
        return f"{self.environment['COMPOSE_PROJECT_NAME']}_{name}"

    def address(self, service, port):
        return self.compose(f"port {service} {port}").strip()

    def tool(self, image, *command, flags=(), **options):
        """Runs a container that is no part of the stack."""
        image = self.environment[image]
        return run("docker", "run", "--rm", *flags, image, *command, **options)

    def isosign(self, words, certs=None, caller="admin", server=None, exits=0):
        """The JSON answer of a client on the host's network, in the folder `work`.

        `server` is a container, if not that of the service isosignd.
        """
        server = server or self.container("isosignd")["Id"]
        address = run("docker", "port", server, "50051").strip()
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
            f"--server={address}",
            f"--tls-cert={certs}/{caller}.crt",
            f"--tls-key={certs}/{caller}.key",
            f"--tls-ca={self.certs}/ca.crt",
        ]
        answer = self.tool("ISOSIGN_IMAGE", *command, flags=flags, exits=exits)
        return json.loads(answer)


def audit_lines(container, name="replica-$HOSTNAME.log"):
    """A server's audit log, without a last line that is still being written."""
    script = f"cd /var/log/isosign && if [ -e {name} ]; then cat {name}; fi"
    text = run("docker", "exec", container, "sh", "-c", script)
    return [json.loads(line) for line in text.split("\n")[:-1]]


def harness_calls(replica):
    """How many calls of the harness's load a replica has served, by its audit log."""
    return sum(
        line["caller"].endswith("/harness")
        and line["operation"] in ("Sign", "Verify")
        and line["outcome"] == "OK"
        for line in audit_lines(replica)
    )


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
