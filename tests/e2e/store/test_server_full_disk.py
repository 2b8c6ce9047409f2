"""A real full disk under each store and under the audit log."""

import errno
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.audit_log import AuditLog
from support.rpc_client import MESSAGE, SERVING, code_of, item_codes, status_of
from support.waiting import wait_for


class Disk:
    def __init__(self, folder):
        self.folder, self.ballast = folder, folder / "ballast"

    def fill(self):
        with pytest.raises(OSError) as error:
            self.ballast.write_bytes(bytes(2**21))
        assert error.value.errno == errno.ENOSPC

    def free(self):
        self.ballast.unlink()


@pytest.fixture
def disk():
    """A file system of 1 MiB."""
    with tempfile.TemporaryDirectory(prefix="isosign-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder]
        done = subprocess.run(mount, capture_output=True, text=True)
        if done.returncode != 0:
            pytest.skip(f"needs the right to mount a tmpfs: {done.stderr}")
        yield Disk(Path(folder))
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, new_store, disk):
    folder = disk.folder / "store"
    if request.param == "sqlite":
        return new_store("sqlite", folder)
    # The tables alone: without room for its write-ahead log PostgreSQL stops, and
    # that is an outage.
    store = new_store("postgres")
    folder.mkdir()
    store.cluster.own(folder)
    store.sql("CREATE TABLESPACE small LOCATION ?", str(folder))
    store.sql(f"ALTER DATABASE {store.database} SET default_tablespace = small")
    return store


def until_refused(call):
    """The number of calls that fit in pages already allotted, and the next's error."""
    for number in range(1000):
        code, message = status_of(call, number)
        if code != "OK":
            assert code == "UNAVAILABLE", message
            return number, message
    pytest.fail("the disk never filled")


def test_a_full_store_fails_changes_and_its_keys_go_on_working(store, disk):
    client = store.start()
    for name in ["cached", "unused"]:
        client.create(name)
    signature = client.sign("cached")
    disk.fill()
    made, message = until_refused(lambda number: client.create(f"new-{number:03}"))
    assert "disk is full" in message or "No space left" in message

    assert client.sign("cached") == signature
    assert client.verifies("unused", client.sign("unused"))
    assert client.health() == SERVING
    names = ["cached", *(f"new-{number:03}" for number in range(made)), "unused"]
    assert [key.name for page in client.backup() for key in page.keys] == names

    disk.free()
    client.create(f"new-{made:03}")
    client.server.kill()
    client = store.start()
    assert len({client.sign(name) for name in client.names()}) == len(names) + 1


def test_what_cannot_be_audited_is_not_served(new_store, disk):
    store, audit = new_store("sqlite"), AuditLog(disk.folder)
    client = store.start(*audit.flags)
    client.create("k")
    client.create("u", "chaum-p256")
    signature = client.sign("k")
    claim = ["u", client.public_key("u"), client.sign("u")]
    audit.news()
    disk.fill()
    # The shortest line, so that none of those below fits in what is left.
    served, message = until_refused(lambda _: client.names())
    assert "audit log" in message and "No space left" in message

    before = store.snapshot()
    items = [{"key_name": "k", "message": MESSAGE}] * 3
    codes = [
        code_of(client.sign, "k"),
        code_of(client.verifies, "k", signature),
        code_of(client.BatchSign, requests=items),
        code_of(client.proves, "Confirm", *claim),
        code_of(client.proves, "Disavow", *claim),
        code_of(client.create, "new"),
        code_of(client.rotate, "k"),
        code_of(client.change, "destroy", "k"),
        code_of(client.ChangeMasterKey),
    ]
    assert codes == ["UNAVAILABLE"] * len(codes)
    assert store.snapshot() == before
    assert len(audit.news()) == served
    failed = client.server.metric("isosign_audit_lines_total", result="failed")
    assert failed > len(codes)

    disk.free()
    assert item_codes(client.BatchSign(requests=items)) == ["OK"] * 3
    assert [line["operation"] for line in audit.news()].count("BatchSign") == 3


@pytest.mark.deep
def test_a_destruction_waits_for_room_in_the_audit_log(new_store, disk):
    store, audit = new_store("sqlite"), AuditLog(disk.folder)
    client = store.start(*audit.flags, "--destroy-delay", "10s")
    client.create("k")
    client.change("destroy", "k")
    disk.fill()
    until_refused(lambda _: client.names())
    before = store.snapshot()
    wait_for(lambda: client.server.events("destruction_failed"))
    assert store.snapshot() == before
    disk.free()
    wait_for(lambda: client.states("k") == ["DESTROYED"])
