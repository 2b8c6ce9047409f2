"""What proofs cost isosignd, and what they leave in its logs and metrics."""

import asyncio
import hashlib
import os
import struct
import subprocess
import sys

import grpc
import pytest

CHALLENGE, NONCE = bytes(range(32)), bytes(32)


class Verifier:
    """Makes the moves of Confirm for a new chaum-p256 key. It checks no proof."""

    def __init__(self, api, server):
        self.api = api
        request = api.CreateKeyRequest(key_name="k", algorithm="chaum-p256")
        api.KeyServiceStub(server.channel()).CreateKey(request)
        self.stub = api.SignerServiceStub(server.channel())
        reply = self.stub.GetPublicKey(api.GetPublicKeyRequest(key_name="k"))
        (self.key,) = reply.public_keys
        request = api.SignRequest(key_name="k", message=b"signed")
        self.signature = self.stub.Sign(request).signature

    def claim(self, message):
        fields = [b"isosign-v1", b"chaum-p256", b"verifier commitment", b"confirm"]
        fields += [self.key.public_key, hashlib.sha512(message).digest(), b""]
        fields += [self.signature, CHALLENGE, NONCE]
        text = b"".join(struct.pack("<Q", len(field)) + field for field in fields)
        claim = self.api.ProofClaim(
            key_name="k",
            fingerprint=self.key.fingerprint,
            message=message,
            signature=self.signature,
            verifier_commitment=hashlib.shake_256(text).digest(32),
        )
        return self.api.ConfirmRequest(claim=claim)

    def confirm(self, message, nonce=NONCE):
        """The signer's last move, or the code of its error."""
        opening = self.api.ProofOpening(challenge=CHALLENGE, nonce=nonce)
        moves = [self.claim(message), self.api.ConfirmRequest(opening=opening)]
        try:
            return list(self.stub.Confirm(iter(moves)))[-1].WhichOneof("move")
        except grpc.RpcError as error:
            return error.code()


def test_logs_and_metrics_are_the_same_whatever_the_outcome(api, start_server):
    server = start_server("--log-level", "debug")
    verifier = Verifier(api, server)
    traces = []
    for arguments, outcome in [
        ([b"signed"], "response"),
        ([b"other"], "declined"),
        ([b"signed", b"x" * 32], grpc.StatusCode.INVALID_ARGUMENT),
    ]:
        before, logged = server.metrics(), len(server.events())
        assert verifier.confirm(*arguments) == outcome
        changes = {
            series: value - before.get(series, 0)
            for series, value in server.metrics().items()
            if series.startswith("isosign_") and value != before.get(series, 0)
        }
        lines = [{**line, "time": None} for line in server.events()[logged:]]
        traces.append((changes, lines))
    assert traces[0] == traces[1] == traces[2]
    assert list(traces[0][0].values()) == [1] and len(traces[0][1]) == 1


def threads_of(server):
    with open(f"/proc/{server.process.pid}/status") as status:
        return next(int(line.split()[1]) for line in status if "Threads" in line)


async def stall_a_thousand(address, claim):
    """Opens proofs, says so, never sends move 3, and prints how they ended."""
    channel = grpc.aio.insecure_channel(address)
    confirm = channel.stream_stream("/isosign.v1.SignerService/Confirm")
    streams = [confirm() for _ in range(1000)]
    for stream in streams:
        await stream.write(claim)
    for stream in streams:
        assert await stream.read() is not grpc.aio.EOF
    print("open", flush=True)
    print(*{(await stream.code()).name for stream in streams}, flush=True)


@pytest.mark.parametrize("habit", ["stall", "vanish"])
def test_a_thousand_verifiers_leave_nothing_behind(
    api, start_server, eventually, habit
):
    # Only the server's timer frees those who stall, and never those who vanish.
    timeout = {"stall": "8s", "vanish": "1h"}[habit]
    # One caller's share of this limit is 1,000.
    server = start_server("--max-open-proofs", 1142, "--proof-timeout", timeout)
    verifier = Verifier(api, server)
    claim = verifier.claim(b"signed").SerializeToString().hex()
    command = ["timeout", "60", sys.executable, __file__, server.address, claim]
    peaks = []
    for _ in range(4):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as crowd:
            try:
                assert crowd.stdout.readline() == "open\n"
                assert threads_of(server) < 100 + 2 * os.cpu_count()
                peaks.append(server.metric("process_resident_memory_bytes") / 2**20)
                if habit == "stall":
                    assert crowd.stdout.readline() == "DEADLINE_EXCEEDED\n"
            finally:
                crowd.terminate()
        eventually(lambda: verifier.confirm(b"signed") == "response")
    print("MiB with each crowd's proofs open:", peaks)
    # A crowd holds about 20 MiB, so three that were never freed would show.
    assert peaks[-1] - peaks[0] < 32
    assert server.stop() == 0


if __name__ == "__main__":
    asyncio.run(stall_a_thousand(sys.argv[1], bytes.fromhex(sys.argv[2])))
