"""Every algorithm at once, among imports, rotations, schedules, cancellations, missed
deadlines, stalled and dropped connections, reloads and hostile signatures.

ISOSIGN_SOAK_SECONDS is 1,800 by default.
"""

import collections
import contextlib
import os
import random
import socket
import statistics
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from key_acts import KeyActs
from late_acts import LateActs, WatchedCall
from support.authority import DOMAIN, Authority, uri
from support.cli_runner import Cli
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from support.waiting import wait_for

SECONDS = float(os.environ.get("ISOSIGN_SOAK_SECONDS", 1800))
UNDENIABLE = ["chaum-p256", "sius-p764", "sius-p1014"]
STANDARD = ["ed25519", "ecdsa-p256"]


def damaged(name, signature, chance):
    """Different bytes, mostly of the right length, so that the rounds run."""
    start = chance.randrange(len(signature))
    # A change of one byte can give an equivalent encoding of a SQIsign signature.
    least = 8 if name.startswith("sqisign") else 1
    size = min(chance.choice([least, 8, 200, len(signature)]), len(signature) - start)
    patch = chance.choice([bytes(size), b"\xff" * size, chance.randbytes(size), b""])
    end = start + size
    result = signature[:start] + patch + signature[end:]
    return result if result != signature else signature + b"\0"


class Soak(KeyActs, LateActs):
    """Each key is named after its algorithm. Each act_ method is one user's turn."""

    def __init__(self, start_server, connect, bin_dir, folder, donor_store):
        self.donor_store, self.donor = donor_store, donor_store.start()
        self.folder, self.connect, self.authority = folder, connect, Authority()
        self.counts, self.lock = collections.Counter(), threading.Lock()
        self.write_policy(0)
        self.server = start_server(
            *self.authority.server_flags(folder),
            *f"--policy {folder}/policy --audit-log {folder}/audit.log".split(),
            *"--audit-log-size 1 --audit-log-files 2 --key-cache-size 16".split(),
            *"--allow-broken --max-connection-age 30s --queue-bound 5m".split(),
        )
        self.cli = Cli(bin_dir / "isosign")
        self.cli.command += ["--server", self.server.address, "--allow-broken"]
        self.cli.command += ["--timeout", "5m"]
        pems = [*self.authority.issue(uri("cli")), self.authority.pem]
        for flag, pem in zip(["key", "cert", "ca"], pems):
            (folder / f"cli.{flag}").write_bytes(pem)
            self.cli.command += [f"--tls-{flag}", folder / f"cli.{flag}"]
        client = self.client("setup")
        self.names = [a.name for a in client.ListAlgorithms().algorithms]
        for name in self.names:
            client.create(name, name)
        self.signing = [name for name in self.names if name not in UNDENIABLE]

    def client(self, caller):
        return self.connect(self.server, self.authority.credentials(uri(caller)))

    def write_policy(self, number):
        grants = f"{DOMAIN}* all *\n{DOMAIN}* import *\n"
        (self.folder / "next").write_text(f"# {number}\n{grants}")
        (self.folder / "next").rename(self.folder / "policy")

    def count(self, what, times=1):
        with self.lock:
            self.counts[what] += times

    def sign_and_verify(self, client, chance, name):
        message = chance.randbytes(chance.choice([0, 100, 50_000]))
        reply = client.Sign(key_name=name, message=message)
        signature, version = reply.signature, reply.key_version
        assert client.verifies(name, signature, version, message)
        assert not client.verifies(name, signature, version, message + b".")
        wrong = damaged(name, signature, chance)
        assert not client.verifies(name, wrong, version, message)
        if name in STANDARD:
            key = serialization.load_der_public_key(client.public_key(name, version))
            digest = [ec.ECDSA(hashes.SHA256())] if name == "ecdsa-p256" else []
            key.verify(signature, message, *digest)
        self.count(name)

    def act_sign(self, client, chance):
        self.sign_and_verify(client, chance, chance.choice(self.signing))

    def act_sign_cheaply(self, client, chance):
        self.sign_and_verify(client, chance, chance.choice(STANDARD))
        time.sleep(0.02)

    def act_prove(self, client, chance):
        name, folder = chance.choice(UNDENIABLE), self.folder
        (folder / "message").write_bytes(chance.randbytes(40))
        reply = client.Sign(key_name=name, message=(folder / "message").read_bytes())
        (folder / "sig").write_bytes(reply.signature)
        self.cli(f"key public {name} --version {reply.key_version} --out {folder}/pem")
        verb, genuine = chance.choice(["confirm", "disavow"]), chance.random() < 0.5
        files = f"{folder}/{'message' if genuine else 'cli.ca'} {folder}/sig"
        exits = int(genuine != (verb == "confirm"))
        report = self.cli.json(
            f"{verb} {name} {files} --public-key {folder}/pem", exits=exits
        )
        assert report["outcome"] == ["proved", "declined"][exits]
        self.count(name)

    def act_rotate(self, client, chance):
        client.rotate(chance.choice(self.names))
        assert not any(reply.skipped for reply in client.pages("Backup"))
        time.sleep(2)

    def act_cancel(self, client, chance):
        sign = client.stubs["Sign"]
        request = client.api.SignRequest(
            key_name=chance.choice(self.names), message=b""
        )
        calls = [
            sign.future(request),
            sign.future(request, timeout=chance.random() / 9),
        ]
        watched = [WatchedCall(call) for call in calls]
        time.sleep(chance.random() / 20)
        calls[0].cancel()
        allowed = ["OK", "CANCELLED", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED"]
        assert {call.wait_for_code() for call in watched} <= set(allowed)
        time.sleep(0.3)

    def act_drop(self, _, chance):
        """Leaves in the middle of a signature, a proof and a handshake."""
        client, name = self.client("dropper"), "chaum-p256"
        signed = client.Sign(key_name=name, message=b"")
        key = client.public_key(name, signed.key_version)
        _, moves = client.moves("Confirm", name, key, signed.signature, b"")
        gone = threading.Event()
        proof = client.stubs["Confirm"](
            move for move in moves if move is moves[0] or not gone.wait()
        )
        assert next(proof).HasField("commitment")
        request = client.api.SignRequest(
            key_name=chance.choice(self.names), message=b""
        )
        call = client.stubs["Sign"].future(request)
        time.sleep(chance.random() / 20)
        client.channel.close()
        gone.set()
        assert call.code().name in ("OK", "CANCELLED")
        host, port = self.server.address.split(":")
        with socket.create_connection((host, port)) as raw:
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            raw.send(b"\x16\x03\x01" + chance.randbytes(chance.randrange(100)))
        time.sleep(0.5)

    def act_reload(self, _, chance):
        self.write_policy(chance.random())
        self.authority.server_flags(self.folder)
        time.sleep(5)

    def repeat(self, seed, act, until):
        client, chance = self.client(f"user-{seed}"), random.Random(seed)
        with contextlib.closing(client.channel):
            while time.monotonic() < until[0]:
                try:
                    act(client, chance)
                except BaseException:
                    until[0] = 0
                    raise
                self.count(act.__name__)

    def usage(self):
        process = Path(f"/proc/{self.server.process.pid}")
        mib = self.server.metric("process_resident_memory_bytes") / 2**20
        return mib, len(os.listdir(process / "fd")), len(os.listdir(process / "task"))


def test_soak(start_server, connect, bin_dir, tmp_path, new_store):
    soak = Soak(start_server, connect, bin_dir, tmp_path, new_store("sqlite"))
    acts = [getattr(soak, name) for name in dir(soak) if name.startswith("act_")]
    acts += [soak.act_sign]
    until, samples, idle = [time.monotonic() + SECONDS], [], soak.usage()
    with ThreadPoolExecutor(len(acts)) as pool:
        users = [pool.submit(soak.repeat, *user, until) for user in enumerate(acts)]
        while time.monotonic() < until[0]:
            samples.append(soak.usage())
            time.sleep(1)
    for user in users:
        user.result()

    size = len(samples) // 4
    quarters = [samples[start:][:size] for start in range(0, 4 * size, size)]
    medians = [list(map(statistics.median, zip(*quarter))) for quarter in quarters]
    print(dict(soak.counts), "MiB, files and threads by quarter:", medians)
    print("calls:", soak.server.metric("isosign_requests_total"))
    for name in ["jobs", "request_memory_bytes", "transport_memory_bytes"]:
        wait_for(lambda: soak.server.metrics()[f"isosign_{name}"] == 0)
    wait_for(lambda: soak.usage()[1] <= idle[1] + 2)
    for name in ["isosign_tls_loads_total", "isosign_policy_loads_total"]:
        assert soak.server.metric(name, result="ok") > SECONDS / 20
    for change, what in [
        ("imported", "act_import"),
        ("promoted", "scheduled promotions"),
    ]:
        changes = soak.server.metric("isosign_key_changes_total", change=change)
        assert changes == soak.counts[what] > 0
    assert soak.counts["DEADLINE_EXCEEDED"] > 0
    for event in ["call_failed", "scheduled_rotation_failed"]:
        assert not soak.server.events(event)
    assert soak.server.stop() == 0

    # These come last, since a short run may be too short to pass them.
    for early, late in zip(medians[1], medians[3]):
        assert late <= 1.1 * early + 3
    assert set(soak.names) <= set(soak.counts)
