"""The soak's users whose deadlines expire, and those that stall."""

import contextlib
import queue
import ssl
import threading
import time

import grpc
from support.raw_http2 import RawClient, connect_idle, is_closed
from support.rpc_client import MESSAGE, item_codes
from support.waiting import PATIENCE, wait_for

MIB = 1 << 20
SIGNER = "/isosign.v1.SignerService/"
TOO_LATE = {"DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED"}
# The server allows this many seconds for a handshake, and for a move of a proof.
SERVER_PATIENCE = 10


@contextlib.contextmanager
def stalled_proof(client, timeout):
    """Gives a call of Confirm that sends its first move, and never its second."""
    name, finished = "chaum-p256", threading.Event()
    signed = client.Sign(key_name=name, message=MESSAGE)
    key = client.public_key(name, signed.key_version)
    _, moves = client.moves("Confirm", name, key, signed.signature)

    def first_move():
        yield moves[0]
        finished.wait()

    try:
        yield client.stubs["Confirm"](first_move(), timeout=timeout)
    finally:
        finished.set()


class WatchedCall:
    """Records how much time a call had left when it ended.

    If the last call on an aged connection expires, gRPC may close the connection
    before the client has noticed its deadline. That counts as the deadline. The
    time is read as the call ends, so that an earlier UNAVAILABLE stays one.
    """

    def __init__(self, call):
        self.call = call
        self.time_left = queue.SimpleQueue()
        call.add_done_callback(lambda done: self.time_left.put(done.time_remaining()))

    def wait_for_code(self):
        """Waits for the call to end, and returns the name of its status code."""
        name = self.call.code().name
        if name == "UNAVAILABLE" and self.time_left.get(timeout=PATIENCE) == 0:
            return "DEADLINE_EXCEEDED"
        return name


def ending_of(stream):
    """Reads a stream to its end, and gives the name of its code."""
    watched = WatchedCall(stream)
    with contextlib.suppress(grpc.RpcError):
        list(stream)
    return watched.wait_for_code()


class LateActs:
    """A part of Soak."""

    def act_miss_deadlines(self, client, chance):
        """No machine signs this batch in time. What it does sign must be valid."""
        name = "sqisign-p664"
        items = [dict(key_name=name, message=b"%d" % n) for n in range(1000)]
        request = client.api.BatchSignRequest(requests=items)
        call = client.stubs["BatchSign"].future(request, timeout=chance.uniform(0.1, 1))
        assert WatchedCall(call).wait_for_code() in {"OK", *TOO_LATE}
        if call.code().name == "OK":
            codes = item_codes(call.result())
            assert len(codes) == len(items) and set(codes) & TOO_LATE
            assert set(codes) <= {"OK", *TOO_LATE}
            for item, result, code in zip(items, call.result().results, codes):
                signed = result.response.signature, result.response.key_version
                assert code != "OK" or client.verifies(name, *signed, item["message"])
            self.count("batches cut short")

        with stalled_proof(client, timeout=chance.uniform(0.5, 2)) as proof:
            ending = ending_of(proof)
        assert ending in TOO_LATE
        self.count(ending)
        self.sign_and_verify(client, chance, "sqisign-p324")
        time.sleep(3)

    def act_stall_until_cut_off(self, client, chance):
        """The server ends a silent handshake and a silent proof, but not early."""
        start = time.monotonic()
        with connect_idle(self.server.address) as silent:
            with stalled_proof(client, timeout=2 * PATIENCE) as proof:
                assert next(proof).HasField("commitment")
                assert ending_of(proof) == "DEADLINE_EXCEEDED"
            assert SERVER_PATIENCE <= time.monotonic() - start < 2 * PATIENCE
            wait_for(lambda: is_closed(silent))

    def act_stall_transfers(self, client, chance):
        """The server counts half an upload and unread replies, and serves others."""
        tls = ssl.create_default_context(cafile=self.folder / "cli.ca")
        tls.load_cert_chain(self.folder / "cli.cert", self.folder / "cli.key")
        tls.set_alpn_protocols(["h2"])
        # The test's certificates lack the key identifiers that strictness asks for.
        tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        uploader, deaf = (RawClient(self.server.address, tls) for _ in range(2))
        with uploader.socket, deaf.socket:
            for _ in range(50):
                deaf.call(SIGNER + "ListAlgorithms", b"")
            assert uploader.upload(SIGNER + "Sign", 4 * MIB, 3 * MIB)
            held = "isosign_transport_memory_bytes"
            wait_for(lambda: self.server.metric(held) >= 3 * MIB)
            self.sign_and_verify(client, chance, "ed25519")
            time.sleep(chance.uniform(1, 5))
