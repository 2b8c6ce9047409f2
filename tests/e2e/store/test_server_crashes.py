"""kill -9 during creation, rotation and a change of master key, on both stores.

The seed fixes the delays and the choice of keys. Where each kill lands within the
calls is still up to the scheduler.
"""

import hashlib
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from cryptography.hazmat.primitives.serialization import load_der_public_key
from support.rpc_client import MESSAGE
from support.sealed_format import master_key_id, open_store
from support.stores import new_master_key
from support.waiting import PATIENCE


class Workload:
    """Changes a store, and remembers what the server acknowledged."""

    def __init__(self, store):
        self.store, self.chance = store, random.Random(1)
        self.numbers = itertools.count()
        self.names, self.fingerprints = [], {}
        self.master_key, self.next_master_key = new_master_key(), None
        self.master_key_changes = 0
        store.set_master_keys(self.master_key)

    def remember(self, key):
        for version in key.versions:
            known = self.fingerprints.setdefault(
                (key.name, version.version), version.fingerprint
            )
            assert known == version.fingerprint, "a version was replaced"

    def create(self, client):
        key = client.create(f"key-{next(self.numbers)}")
        self.remember(key)
        self.names.append(key.name)

    def rotate(self, client):
        self.remember(client.rotate(self.chance.choice(self.names[-20:])))

    def change_master_key(self, client):
        """Follows the manual, so a change that was cut short is run again."""
        self.next_master_key = self.next_master_key or new_master_key()
        self.store.set_master_keys(self.next_master_key, self.master_key)
        reply = client.ChangeMasterKey()
        assert reply.master_key_id == master_key_id(self.next_master_key).hex()
        self.master_key, self.next_master_key = self.next_master_key, None
        self.store.set_master_keys(self.master_key)
        self.master_key_changes += 1

    def run_until_killed(self, client, delay):
        """The kill comes `delay` seconds after each job has succeeded once."""
        jobs = [self.create, self.rotate] * 2 + [self.change_master_key]
        killed = threading.Event()

        def repeat(job):
            deadline = time.monotonic() + PATIENCE
            with pytest.raises(grpc.RpcError) as error:
                while time.monotonic() < deadline:
                    job(client)
            assert killed.is_set(), error.value

        with ThreadPoolExecutor(len(jobs)) as threads:
            list(threads.map(lambda job: job(client), jobs))
            ends = threads.map(repeat, jobs)
            time.sleep(delay)
            killed.set()
            client.server.kill()
            list(ends)

    def check(self, client, versions):
        for name, version in versions:
            public_key = client.public_key(name, version)
            fingerprint = hashlib.sha256(public_key).digest()
            assert self.fingerprints.get((name, version), fingerprint) == fingerprint
            load_der_public_key(public_key).verify(client.sign(name, version), MESSAGE)


@pytest.mark.parametrize("kills", [3, pytest.param(100, marks=pytest.mark.deep)])
def test_kills_lose_no_acknowledged_key(store, kills):
    workload, chance = Workload(store), random.Random(kills)
    client = store.start()
    workload.create(client)
    for _ in range(kills):
        checked = set(workload.fingerprints)
        workload.run_until_killed(client, chance.uniform(0, 0.04))
        client = store.start()
        workload.check(client, workload.fingerprints.keys() - checked)

    # What was cut short is there whole, or not at all.
    workload.change_master_key(client)
    stored = open_store(store, workload.master_key).keys()
    assert stored >= workload.fingerprints.keys()
    assert {name for name, _ in stored} == set(client.names())
    workload.check(client, stored)
    print(
        f"{kills} kills: {len(workload.names)} keys, {len(workload.fingerprints)}"
        f" versions and {workload.master_key_changes} master keys acknowledged;"
        f" {len(stored) - len(workload.fingerprints)} more versions stored"
    )
