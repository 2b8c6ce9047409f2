"""examples/python, on the stubs that protoc generates."""

import contextlib
import functools
import ipaddress
import queue
import runpy
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from support.authority import Authority
from support.cli_runner import offline_fixture  # noqa: F401
from cryptography import x509
from support.example_site import site_fixture  # noqa: F401
from support.rpc_client import NOT_SERVING, SERVING, code_of
from support.waiting import PATIENCE, wait_for

BACKEND = Path(__file__).resolve().parents[3] / "examples/python/backend.py"
LOOPBACK = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))


class Replica:
    """A mock server with mutual TLS. Its signature is the caller's common name."""

    def __init__(self, api, authority, health):
        self.api, self.health, self.calls = api, health, 0
        self.on_call = lambda context: None
        self.watches = []  # The context and the queue of each connection's watch.
        options = [("grpc.max_receive_message_length", 5 << 20)]
        self.server = grpc.server(ThreadPoolExecutor(8), options=options)
        sign = grpc.unary_unary_rpc_method_handler(self.sign)
        watch = grpc.unary_stream_rpc_method_handler(self.watch)
        service = grpc.method_handlers_generic_handler
        self.server.add_generic_rpc_handlers(
            [
                service("isosign.v1.SignerService", {"Sign": sign}),
                service("grpc.health.v1.Health", {"Watch": watch}),
            ]
        )
        identity = authority.issue(LOOPBACK)
        tls = grpc.ssl_server_credentials([identity], authority.pem, True)
        self.address = f"127.0.0.1:{self.server.add_secure_port('127.0.0.1:0', tls)}"
        self.server.start()

    def sign(self, request, context):
        self.calls += 1
        self.on_call(context)
        (name,) = context.auth_context()["x509_common_name"]
        return self.api.SignResponse(signature=name).SerializeToString()

    def watch(self, request, context):
        updates = queue.Queue()
        self.watches.append((context, updates))
        updates.put(self.health)
        if context.add_callback(lambda: updates.put(None)):
            yield from iter(updates.get, None)

    def set_health(self, health):
        self.health = health
        for _, updates in self.watches:
            updates.put(health)

    def connections(self):
        return sum(context.is_active() for context, _ in self.watches)


class Caller:
    """The example's Connection, on TLS files in `folder`."""

    def __init__(self, api, folder, target, files):
        self.api, self.folder = api, folder
        self.write(files)
        example = runpy.run_path(str(BACKEND))
        paths = [folder / name for name in ["cert", "key", "ca"]]
        self.connection = example["Connection"](target, *paths)

    def write(self, files):
        """Replaces the files. None stands for a missing one."""
        for name, text in files.items():
            (self.folder / name).unlink(missing_ok=True)
            if text is not None:
                (self.folder / name).write_bytes(text)

    def sign(self, size=1, **options):
        request = self.api.SignRequest(message=bytes(size))
        reply = self.connection.signer().Sign(request, PATIENCE, **options)
        return reply.signature.decode()


def files_for(name, authority):
    key, cert = authority.issue(subject=name)
    return {"cert": cert, "key": key, "ca": authority.pem}


def half(text):
    return text[: len(text) // 2]


@pytest.fixture
def authority():
    return Authority()


@pytest.fixture
def start_replica(api, authority):
    with contextlib.ExitStack() as cleanup:

        def start(health=SERVING, issuer=authority):
            replica = Replica(api, issuer, health)
            cleanup.callback(lambda: replica.server.stop(None).wait())
            return replica

        yield start


@pytest.fixture
def new_caller(api, tmp_path, authority):
    """new_caller(target) gives a Caller whose name is "old"."""
    files = files_for("old", authority)
    return functools.partial(Caller, api, tmp_path, files=files)


def test_the_backend_signs_and_verifies_over_mutual_tls(site, stubs, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(stubs))
    site.check_backend(site.program(sys.executable, BACKEND))


@pytest.mark.parametrize("code", ["RESOURCE_EXHAUSTED", "UNAVAILABLE"])
def test_the_largest_message_is_retried(start_replica, new_caller, code):
    replica = start_replica()

    def refuse_once(context):
        if replica.calls == 1:
            context.abort(grpc.StatusCode[code], "the test asked for this failure")

    replica.on_call = refuse_once
    assert new_caller(replica.address).sign(4 << 20) == "old"
    assert replica.calls == 2


def test_calls_avoid_replicas_that_are_not_serving(
    start_replica, new_caller, monkeypatch
):
    # A list of addresses is no host name, so TLS has to be told which one to expect.
    name = ("grpc.ssl_target_name_override", "127.0.0.1")
    open_channel = grpc.secure_channel
    monkeypatch.setattr(
        grpc,
        "secure_channel",
        lambda target, tls, options: open_channel(target, tls, [*options, name]),
    )
    down, recovering = start_replica(NOT_SERVING), start_replica(NOT_SERVING)
    caller = new_caller(f"ipv4:{down.address},{recovering.address}")
    assert code_of(caller.sign) == "UNAVAILABLE"

    recovering.set_health(SERVING)
    for _ in range(10):
        caller.sign(wait_for_ready=True)
    assert (down.calls, recovering.calls) == (0, 10)


def test_a_replaced_certificate_and_ca_are_used(start_replica, new_caller):
    successor = Authority()
    caller = new_caller(start_replica(issuer=successor).address)
    assert code_of(caller.sign) == "UNAVAILABLE"
    caller.write(files_for("new", successor))
    assert caller.sign() == "new"


@pytest.mark.parametrize(
    "name, damage",
    [
        pytest.param("cert", half, id="half a certificate"),
        pytest.param("cert", lambda text: text + half(text), id="half a chain"),
        pytest.param("key", half, id="half a key"),
        pytest.param("key", lambda _: Authority().issue()[0], id="another key"),
        pytest.param("key", lambda _: None, id="a missing key"),
        pytest.param("ca", half, id="half a CA"),
        pytest.param("ca", lambda text: text + half(text), id="half a CA bundle"),
        pytest.param("ca", lambda _: b"", id="an empty CA"),
    ],
)
def test_the_old_files_stay_until_the_new_ones_are_whole(
    start_replica, new_caller, authority, caplog, name, damage
):
    address = start_replica().address
    caller, whole = new_caller(address), files_for("new", authority)
    broken = {**whole, name: damage(whole[name])}
    caller.write(broken)
    assert [caller.sign(), caller.sign()] == ["old", "old"]
    assert caplog.text.count("The old TLS files stay in use") == 1
    with pytest.raises(OSError, match=str(caller.folder / name)):
        new_caller(address, files=broken)

    caller.write(whole)
    assert caller.sign() == "new"


def test_the_old_channel_closes_after_its_last_call(
    start_replica, new_caller, authority
):
    replica, release = start_replica(), threading.Event()
    caller = new_caller(replica.address)
    replica.on_call = lambda context: release.wait(PATIENCE)
    with ThreadPoolExecutor(2) as threads:
        old = threads.submit(caller.sign)
        wait_for(lambda: replica.calls == 1)
        caller.write(files_for("new", authority))
        new = threads.submit(caller.sign)
        wait_for(lambda: replica.calls == 2)
        release.set()
        assert (old.result(), new.result()) == ("old", "new")
    wait_for(lambda: replica.connections() == 1)
