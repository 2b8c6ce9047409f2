"""Health, and how the server stops."""

import queue
import resource
import signal
import threading

import pytest
from support.rpc_client import (
    HEALTH,
    NOT_SERVING,
    REFLECTION,
    SERVING,
    code_of,
    text_field,
)
from support.waiting import PATIENCE

SERVICES = [f"isosign.v1.{name}Service" for name in ["Signer", "Key", "Store"]]


def watch(client, service=""):
    statuses = client.channel.unary_stream(HEALTH + "Watch")(text_field(1, service))
    assert next(statuses) == SERVING
    return statuses


def open_proof(client):
    """The replies of a Confirm that has had move 2, and a way to send move 3."""
    client.create("u", "chaum-p256")
    _, moves = client.moves("Confirm", "u", client.public_key("u"), client.sign("u"))
    pending = queue.Queue()
    pending.put(moves[0])
    replies = client.stubs["Confirm"](iter(pending.get, None), timeout=PATIENCE)
    replies.add_callback(lambda: pending.put(None))
    assert next(replies).HasField("commitment")
    return replies, lambda: pending.put(moves[1])


def test_each_service_is_serving_as_soon_as_the_port_is_open(store):
    client = store.start()
    assert [client.health(name) for name in ["", *SERVICES]] == [SERVING] * 4
    assert code_of(client.health, "absent") == "NOT_FOUND"
    assert client.server.metric("isosign_store_up") == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_lets_a_call_finish_and_waits_for_no_watcher(
    start_server, connect, number
):
    server = start_server("--shutdown-grace", "1h", "--proof-timeout", "1h")
    client = connect(server)
    health, (replies, send_opening) = watch(client), open_proof(client)
    server.process.send_signal(number)
    assert next(health) == NOT_SERVING
    assert server.process.poll() is None
    send_opening()
    assert [reply.WhichOneof("move") for reply in replies] == ["response"]
    assert server.process.wait(PATIENCE) == 0


def test_sigterm_exits_0_within_3_s_of_the_grace_with_streams_open(store):
    client = store.start("--shutdown-grace", "500ms", "--proof-timeout", "1h")
    done = threading.Event()
    streams = [
        client.channel.stream_stream(method)(iter(done.wait, True))
        for method in ["/isosign.v1.SignerService/Disavow", REFLECTION]
    ]
    try:
        streams.append(open_proof(client)[0])
        health = watch(client, SERVICES[0])
        client.server.process.terminate()
        assert client.server.process.wait(0.5 + 3) == 0
    finally:
        done.set()
    assert next(health) == NOT_SERVING
    assert {stream.code().name for stream in streams} == {"UNAVAILABLE"}
    assert client.server.events()[-1]["event"] == "stopped"


def test_a_crash_leaves_no_core_file(start_server, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_CORE)
    resource.setrlimit(resource.RLIMIT_CORE, (limits[1], limits[1]))
    try:
        server = start_server()
    finally:
        resource.setrlimit(resource.RLIMIT_CORE, limits)
    assert resource.prlimit(server.process.pid, resource.RLIMIT_CORE) == (0, 0)
    server.process.send_signal(signal.SIGABRT)
    assert server.process.wait(PATIENCE) == -signal.SIGABRT
    assert list(tmp_path.glob("core*")) == []
