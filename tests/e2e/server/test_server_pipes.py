"""The server's files as pipes and streams, and in other encodings."""

import json
import os
import signal
import threading

import pytest
from support.authority import Authority, uri
from support.rpc_client import NOT_SERVING, SERVING, code_of, status_of
from support.stores import new_master_key
from support.waiting import PATIENCE, wait_for


def as_fifo(path):
    """Replaces a file by a FIFO that gives its contents to one reader."""
    data = path.read_bytes()
    path.unlink()
    os.mkfifo(path)
    threading.Thread(target=path.write_bytes, args=[data], daemon=True).start()


def test_every_input_may_be_a_fifo(store, start_server, connect, tmp_path):
    authority, policy = Authority(), tmp_path / "policy"
    flags = [*store.flags, *authority.server_flags(tmp_path), "--policy", policy]
    policy.write_text("* all *")
    store.set_master_keys(new_master_key())
    fifos = [store.master_key_file, policy, *tmp_path.glob("*.pem")]
    for path in fifos:
        as_fifo(path)
    server = start_server(*flags)
    for path in fifos[:3]:
        path.unlink()
    server.process.send_signal(signal.SIGHUP)
    for event in ["policy_loaded", "tls_loaded"]:
        wait_for(lambda: len(server.events(event)) == 2)

    client = connect(server, authority.credentials(uri("a")))
    client.create("k")
    (reply,) = client.pages("Backup")
    assert not reply.warnings and client.restore([reply.page]) == (0, 0, 1, [])
    assert not client.ChangeMasterKey().changed
    assert [line for line in server.events() if line["level"] == "error"] == []


def test_a_fifo_in_place_of_the_master_key_wedges_nothing(store):
    client = store.start()
    store.master_key_file.unlink()
    os.mkfifo(store.master_key_file)
    code, message = status_of(client.ChangeMasterKey)
    assert code == "FAILED_PRECONDITION" and "regular file" in message
    assert client.create("k") and client.server.stop() == 0


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/proc/self/fd/2", "link"])
def test_the_audit_log_may_be_an_open_stream(start_server, connect, tmp_path, name):
    """The stream leads to a file that is past the size for a rotation."""
    (tmp_path / "link").symlink_to("/dev/fd/1")
    client = connect(start_server("--audit-log", name, "--audit-log-size", 1))
    client.create("k")
    for _ in range(7):
        client.BatchSign(requests=[{"key_name": "k", "message": b"m"}] * 1000)
    lines = list(map(json.loads, client.server.log_path.read_text().splitlines()))
    assert sum("operation" in line for line in lines) == 7002
    assert lines[0]["event"] == "master_key_created"
    assert (tmp_path / "link").is_symlink() and not list(tmp_path.glob("[-l]*.1"))


def test_a_reader_that_stalls_or_leaves_blocks_the_log(start_server, connect, tmp_path):
    os.mkfifo(fifo := tmp_path / "audit")
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    client = connect(start_server("--audit-log", fifo))
    client.create("k")
    items = [{"key_name": "k", "message": b"m"}] * 1000
    code, message = status_of(client.BatchSign, requests=items)
    assert code == "UNAVAILABLE" and "stalled" in message
    wait_for(lambda: client.health() == NOT_SERVING)

    assert all(map(json.loads, os.read(reader, 1 << 20).splitlines()))
    wait_for(lambda: client.health() == SERVING)
    os.close(reader)
    wait_for(lambda: client.health() == NOT_SERVING)
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)):
        assert code_of(client.sign, "k") == "OK"


def test_a_fault_that_only_a_write_shows_keeps_the_log_blocked(start_server, connect):
    client = connect(start_server("--audit-log", "/dev/full"))
    assert code_of(client.names) == "UNAVAILABLE"
    wait_for(lambda: client.server.events("audit_log_blocked"))
    assert client.health() == NOT_SERVING


def test_sigterm_ends_a_start_that_waits_for_a_fifo(start_server, tmp_path):
    os.mkfifo(tmp_path / "key")
    server = start_server("--master-key-file", tmp_path / "key", wait=False)
    wait_for((tmp_path / "data").exists)
    assert server.stop() == 0 and not server.events("listening")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    "flag", ["policy", "config", "master-key-file", "tls-cert", "tls-key", "tls-ca"]
)
def test_a_file_that_is_not_utf8_is_refused_in_those_words(
    start_server, tmp_path, flag, encoding
):
    Authority().server_flags(tmp_path)
    files = {f"tls-{name}": tmp_path / f"{name}.pem" for name in ["cert", "key", "ca"]}
    texts = {"policy": "# Grants\n* all *\n", "config": "workers = 1\n"}
    for name, text in {**texts, "master-key-file": new_master_key().hex()}.items():
        files[name] = tmp_path / name
        files[name].write_text(text)
    files[flag].write_text(files[flag].read_text(), encoding)
    flags = [f"--{name}={path}" for name, path in files.items()]
    server = start_server(*flags, wait=False)
    assert server.process.wait(PATIENCE) in (1, 2)
    assert f"{files[flag]} cannot be parsed, and is not UTF-8" in (
        server.log_path.read_text()
    )
