"""Every name for an open stream behaves like `-`."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest
from support.cli_runner import Cli, cli_fixture, offline_fixture  # noqa: F401

STDOUT = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "to-stdout"]
STDIN = ["-", "/dev/stdin", "/dev/fd/0", "to-stdin"]


@pytest.fixture
def signature(cli):
    """Ed25519 gives the same signature of `message` each time."""
    os.symlink("/dev/stdout", "to-stdout")
    os.symlink("/dev/stdin", "to-stdin")
    cli("key create k --algorithm ed25519")
    cli("sign k message --out sig")
    return Path("sig").read_bytes()


def run_on(cli, words, stdin):
    """Returns the exit code of a command whose standard input is an open file."""
    return subprocess.run([*cli.command, *words.split()], stdin=stdin).returncode


def test_standard_output_carries_only_data(cli, signature):
    for name in STDOUT:
        piped = cli.run(f"sign k message --json --out {name}")
        assert (piped.stdout, json.loads(piped.stderr)["out"]) == (signature, name)

        ours, theirs = socket.socketpair()
        with ours, theirs:
            done = cli.run(f"sign k message --out {name}", stdout=theirs)
            assert (done.returncode, ours.recv(1000)) == (0, signature)

        Path("log").write_bytes(b"before")
        with open("log", "ab") as log:
            cli.run(f"sign k message --out {name}", stdout=log)
        assert Path("log").read_bytes() == b"before" + signature


def test_the_file_that_is_standard_output_is_a_stream(cli, signature):
    with open("saved", "wb") as saved:
        done = cli.run("sign k message --out saved", stdout=saved)
    assert Path("saved").read_bytes() == signature and b"Signed" in done.stderr


def test_a_copy_of_standard_output_is_standard_output(cli, signature):
    with open("saved", "wb") as saved:
        command = f"sign k message --out /dev/fd/{saved.fileno()}"
        cli.run(command, stdout=saved, pass_fds=[saved.fileno()])
    assert Path("saved").read_bytes() == signature


def test_the_report_keeps_out_of_standard_error_too(cli, signature):
    done = cli.run("sign k message --out /dev/stderr")
    assert done.stderr == signature and done.stdout.startswith(b"Signed")
    merged = {"stderr": subprocess.STDOUT}
    assert cli.run("sign k message --out -", **merged).stdout == signature
    assert b"absent" in cli.run("sign absent message --out -", **merged).stdout

    cli("key rotate k")
    cli("key disable k 1")
    done = cli.run("key public k --version 1 --out /dev/stderr")
    assert done.stderr.endswith(b"KEY-----\n") and b"warning" in done.stdout


def test_a_backup_goes_through_streams(cli, signature):
    backup = cli.run("store backup --out /dev/stdout").stdout
    assert cli.json("store restore /dev/stdin", stdin=backup)["keys_unchanged"] == 1
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(backup)
        ours.shutdown(socket.SHUT_WR)
        assert run_on(cli, "store restore /dev/stdin", theirs) == 0
    Path("padded").write_bytes(b"read already" + backup)
    with open("padded", "rb", buffering=0) as padded:
        padded.seek(12)
        assert run_on(cli, "store restore /dev/stdin", padded) == 0


def test_a_secret_goes_to_a_stream(offline):
    keygen = "sidh keygen --allow-broken --prime p434 --side alice --json"
    with open("secret", "wb") as secret:
        report = json.loads(offline.run(f"{keygen} --out secret", stdout=secret).stderr)
    assert os.path.getsize("secret") == report["size"]
    assert not any("replaced" in warning for warning in report["warnings"])


def test_standard_input_is_read_from_where_it_stands(cli, signature):
    Path("padded").write_bytes(b"read already" + signature)
    for name in STDIN:
        with open("padded", "rb", buffering=0) as padded:
            padded.seek(12)
            assert run_on(cli, f"verify k message {name}", padded) == 0
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(signature)
            ours.shutdown(socket.SHUT_WR)
            assert run_on(cli, f"verify k message {name}", theirs) == 0


def test_a_non_blocking_input_is_waited_for(cli, signature):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    command = [*cli.command, "verify", "k", "message", "/dev/stdin"]
    with subprocess.Popen(command, stdin=reader) as child:
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(1)
        os.write(writer, signature)
        os.close(writer)
    os.close(reader)
    assert child.returncode == 0


def test_a_stream_is_not_read_twice(offline):
    os.mkfifo("fifo")
    for files in ["- /dev/stdin", "/dev/fd/0 /dev/stdin", "fifo ./fifo"]:
        assert "only once" in offline.fails(f"verify --public-key other {files}")


def test_a_descriptor_that_was_not_given_is_refused(cli, signature):
    assert "cannot write /dev/fd/5" in cli.fails("sign k message --out /dev/fd/5")
    assert "cannot read /dev/fd/5" in cli.fails("sign k /dev/fd/5 --out sig")


def test_a_batch_keeps_its_report_out_of_a_signature(cli, signature):
    os.symlink("/dev/stdout", "message.sig")
    assert "open stream" in cli("batch sign k message", exits=2)


def test_a_load_report_is_alone_on_its_stream(cli, signature, bin_dir, server):
    load = Cli(bin_dir / "isosign-load")
    flags = f"--server {server.address} --key k --duration 100ms --warmup 0"
    assert json.loads(load.run(f"{flags} --json /dev/stdout").stdout)["ok"] > 0
    assert json.loads(load.run(f"{flags} --json /dev/stderr").stderr)["ok"] > 0
    assert "same file" in load.fails(f"{flags} --json - --html /dev/stdout")
