"""Fixtures that run the real programs, from ISOSIGN_BIN_DIR or build/bin."""

import functools
import importlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import types
import urllib.request
from pathlib import Path

import grpc
import pytest
from support.postgres_cluster import Cluster
from support.rpc_client import Client
from support.stores import PostgresStore, SqliteStore
from support.waiting import PATIENCE, wait_for

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("ISOSIGN_BIN_DIR", ROOT / "build/bin"))
DEEP = "ISOSIGN_DEEP" in os.environ


def pytest_configure(config):
    config.addinivalue_line("markers", "deep: runs only if ISOSIGN_DEEP is set")


def pytest_runtest_setup(item):
    if item.get_closest_marker("deep") and not DEEP:
        pytest.skip("needs ISOSIGN_DEEP")


class Server:
    """An isosignd process. Its output goes to `log_path`."""

    def __init__(self, program, flags, env, log_path):
        self.log_path = log_path
        with open(log_path, "wb") as log:
            self.process = subprocess.Popen(
                [program, *map(str, flags)],
                env={**os.environ, **env},
                cwd=log_path.parent,
                stdout=log,
                stderr=log,
            )

    def wait_until_listening(self):
        wait_for(lambda: self.process.poll() is not None or self.events("listening"))
        assert self.process.poll() is None, self.log_path.read_text()
        (self.settings,) = self.events("listening")
        self.address = self.settings["address"]
        self.metrics_address = self.settings["metrics_address"]

    def events(self, name=None):
        """The whole lines of the log, all or those of one event."""
        lines = map(json.loads, self.log_path.read_text().split("\n")[:-1])
        return [line for line in lines if name in (None, line["event"])]

    def metrics_text(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://{self.metrics_address}/metrics"
        with direct.open(url, timeout=PATIENCE) as reply:
            return reply.read().decode()

    def metrics(self):
        """Maps each series, with its labels as they are printed, to its value."""
        lines = self.metrics_text().splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {series: float(value) for series, value in pairs}

    def metric(self, name, **labels):
        """The sum of the series called `name` that have these labels."""
        return sum(
            value
            for series, value in self.metrics().items()
            if series.partition("{")[0] == name
            and all(f'{key}="{text}"' in series for key, text in labels.items())
        )

    def channel(self, credentials=None):
        """A connection of its own, without TLS unless it has credentials."""
        own = [("grpc.use_local_subchannel_pool", 1)]
        if credentials:
            return grpc.secure_channel(self.address, credentials, own)
        return grpc.insecure_channel(self.address, own)

    def stop(self):
        """Sends SIGTERM, and gives the exit code."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """Keeps the developer's settings and proxies from the programs."""
    for name in list(os.environ):
        if name.startswith(("ISOSIGN_", "PG")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def bin_dir():
    return BIN


@pytest.fixture(scope="session")
def eventually():
    return wait_for


@pytest.fixture
def start_server(tmp_path):
    """start_server(*flags, env={}) gives a listening Server.

    Unless told otherwise it takes free ports and the store in tmp_path/data, so
    a second start is a restart. With wait=False it returns at once.
    """
    servers = []
    defaults = {
        "ISOSIGN_LISTEN": "127.0.0.1:0",
        "ISOSIGN_METRICS_LISTEN": "127.0.0.1:0",
        "ISOSIGN_DATA_DIR": str(tmp_path / "data"),
    }

    def start(*flags, env=None, wait=True, program=BIN / "isosignd"):
        log_path = tmp_path / f"isosignd-{len(servers)}.log"
        servers.append(Server(program, flags, {**defaults, **(env or {})}, log_path))
        if wait:
            servers[-1].wait_until_listening()
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def server(start_server):
    return start_server("--allow-broken")


@pytest.fixture
def certs(tmp_path):
    """A folder with ca.crt, server.crt, server.key, alice.crt and alice.key."""
    folder = tmp_path / "certs"
    subprocess.run([ROOT / "scripts/dev-certs", folder, "alice"], check=True)
    return folder


@pytest.fixture(scope="session")
def stubs(tmp_path_factory):
    """A folder with the API's Python modules, as protoc generates them."""
    out = tmp_path_factory.mktemp("stubs")
    protos = sorted((ROOT / "proto").rglob("*.proto"))
    plugin = f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"
    outputs = [f"--python_out={out}", f"--grpc_out={out}"]
    subprocess.run(["protoc", f"-I{ROOT}/proto", plugin, *outputs, *protos], check=True)
    return out


@pytest.fixture(scope="session")
def api(stubs):
    """Every message, enum value and stub of the API."""
    sys.path.insert(0, str(stubs))
    names = {}
    for module in (stubs / "isosign/v1").glob("*.py"):
        names.update(vars(importlib.import_module(f"isosign.v1.{module.stem}")))
    return types.SimpleNamespace(**names)


@pytest.fixture(scope="session")
def connect(api):
    """connect(server, credentials=None) gives a Client."""
    return functools.partial(Client, api)


@pytest.fixture(scope="module")
def postgres():
    """A running Cluster."""
    # Not in pytest's folder, which the cluster's user may not be able to enter.
    with tempfile.TemporaryDirectory(prefix="isosign-postgres-") as folder:
        cluster = Cluster(Path(folder))
        cluster.start()
        yield cluster
        cluster.stop()


@pytest.fixture
def new_store(request, tmp_path, start_server, connect):
    """new_store("sqlite" or "postgres") gives a Store, by default an empty one."""
    folders = (tmp_path / f"store-{number}" for number in itertools.count())

    def new(kind, folder=None, database=None):
        arguments = [folder or next(folders), start_server, connect]
        if kind == "sqlite":
            return SqliteStore(*arguments)
        return PostgresStore(request.getfixturevalue("postgres"), database, *arguments)

    return new


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, new_store):
    """Runs a test on each kind of store."""
    return new_store(request.param)
