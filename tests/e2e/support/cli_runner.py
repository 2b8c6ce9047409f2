"""Runs isosign and openssl in a test's own folder."""

import contextlib
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest

PATIENCE = 300  # Seconds: only a failing test waits this long.


class Cli:
    """Commands are split at spaces; further arguments are taken as they are."""

    def __init__(self, program):
        self.command = [program]

    def run(self, words, *more, stdin=b"", under="", **options):
        """`under` is a wrapper, such as prlimit. It stands in for preexec_fn, which
        would fork: in Debian 13 that hangs once gRPC has started its threads."""
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("stderr", subprocess.PIPE)
        command = [*under.split(), *self.command, *words.split(), *more]
        return subprocess.run(command, input=stdin, timeout=PATIENCE, **options)

    def __call__(self, words, *more, exits=0, **options):
        """Standard output and standard error, as one text."""
        done = self.run(words, *more, **options)
        output = (done.stdout + done.stderr).decode()
        assert done.returncode == exits, output
        return output

    def json(self, words, *more, exits=0, **options):
        done = self.run(words, *more, "--json", **options)
        assert done.returncode == exits, done.stdout + done.stderr
        return json.loads(done.stdout)

    def fails(self, words, *more, **options):
        """The message of a command that reaches no verdict."""
        done = self.run(words, *more, **options)
        assert (done.returncode, done.stdout) == (2, b""), done.stderr
        return done.stderr.decode()


@pytest.fixture(name="offline")
def offline_fixture(bin_dir, tmp_path, monkeypatch):
    """The CLI in an empty folder with the files `message` and `other`."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    Path("message").write_bytes(b"pay 10\n")
    Path("other").write_bytes(b"pay 99\n")
    return Cli(bin_dir / "isosign")


@pytest.fixture(name="cli")
def cli_fixture(offline, server):
    """The same, with a server that allows broken algorithms."""
    offline.command += ["--server", server.address]
    return offline


@contextlib.contextmanager
def mock_server(api, **services):
    """Serves such as KeyService=servicer, and gives the flag that reaches it."""
    server = grpc.server(ThreadPoolExecutor(2))
    for name, servicer in services.items():
        getattr(api, f"add_{name}Servicer_to_server")(servicer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"--server=127.0.0.1:{port}"
    finally:
        server.stop(0).wait()


openssl = Cli("openssl")
