"""Replicas on a real primary and standby, behind PgBouncer, and behind a NAT."""

import contextlib
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import psycopg2
import pytest
from support.postgres_cluster import Cluster
from support.rpc_client import NOT_SERVING, SERVING, code_of, status_of
from support.stores import new_master_key
from support.waiting import PATIENCE, at_once, wait_for


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def new_folder(cleanup):
    # Not in pytest's folder, which the cluster's user may not be able to enter.
    return lambda: Path(cleanup.enter_context(tempfile.TemporaryDirectory()))


@pytest.fixture
def new_cluster(cleanup, new_folder):
    def new(standby_of=None, folder=None):
        cluster = Cluster(folder or new_folder(), standby_of)
        cluster.start()
        cleanup.callback(cluster.stop)
        return cluster

    return new


@pytest.fixture
def replica(start_server, connect, tmp_path):
    """replica(*folders, port=5432) gives a client of a server on those hosts."""
    (tmp_path / "master.key").write_text(new_master_key().hex())

    def start(*hosts, port=5432, **options):
        names = ",".join(map(str, hosts))
        database = f"host={names} port={port} user=isosign dbname=postgres"
        flags = ["--database", database, "--master-key-file", tmp_path / "master.key"]
        server = start_server(*flags, **options)
        return server if options else connect(server)

    return start


@pytest.fixture
def start_pooler(cleanup):
    """Starts PgBouncer in session mode, on port 6432 of a cluster's folder."""

    def start(cluster):
        folder = cluster.folder
        (folder / "users").write_text('"isosign" ""\n')
        (folder / "pooler.ini").write_text(
            f"[databases]\npostgres = host={folder} port=5432\n[pgbouncer]\n"
            f"listen_port = 6432\nunix_socket_dir = {folder}\nauth_type = trust\n"
            "auth_file = users\npool_mode = session\nserver_login_retry = 1\n"
        )
        program = shutil.which("pgbouncer", path="/usr/sbin:/usr/bin")
        assert program, "PgBouncer is missing: run scripts/install-packages failover"
        process = subprocess.Popen([*cluster.under, program, "pooler.ini"], cwd=folder)
        cleanup.callback(process.wait)
        cleanup.callback(process.kill)

        def answers():
            with contextlib.suppress(psycopg2.OperationalError):
                psycopg2.connect(cluster.address("postgres") + " port=6432").close()
                return True

        wait_for(answers)

    return start


def configure(cluster, name, value):
    cluster.sql(f"ALTER SYSTEM SET {name} = %s", [value])
    cluster.sql("SELECT pg_reload_conf()")
    wait_for(lambda: cluster.sql(f"SHOW {name}") == [(value,)])


def promote(standby):
    assert standby.sql("SELECT pg_promote()") == [(True,)]


def test_no_replica_serves_from_a_standby_behind_a_pooler(
    new_cluster, start_pooler, replica
):
    old = new_cluster()
    start_pooler(old)
    behind = replica(old.folder, port=6432)
    behind.create("k")
    new = new_cluster(standby_of=old)
    start_pooler(new)
    either = replica(old.folder, new.folder, port=6432)
    assert behind.sign("k") == either.sign("k")

    # The old primary comes back as a standby that lags for good.
    old.process.send_signal(signal.SIGINT)
    old.process.wait(PATIENCE)
    promote(new)
    (old.folder / "data/standby.signal").touch()
    old.start()
    replica(new.folder).change("disable", "k")

    wait_for(lambda: "standby" in status_of(behind.sign, "k")[1])
    assert behind.health() == NOT_SERVING
    wait_for(lambda: code_of(either.sign, "k") == "FAILED_PRECONDITION")


def test_a_failover_that_no_look_sees_empties_the_cache(
    new_cluster, new_folder, replica
):
    old, folder = new_cluster(), new_folder()
    first = replica(old.folder, folder)
    new = new_cluster(standby_of=old, folder=folder)
    promote(new)
    second = replica(new.folder)
    first.create("k")  # This is lost with the old primary.
    lost = first.sign("k")
    first.server.process.send_signal(signal.SIGSTOP)
    old.stop()
    second.create("k")
    first.server.process.send_signal(signal.SIGCONT)
    wait_for(lambda: code_of(first.create, "later") in ("OK", "ALREADY_EXISTS"))
    time.sleep(1)  # The lease of the cache.
    wait_for(lambda: first.health() == SERVING)
    assert first.sign("k") == second.sign("k") != lost


def test_a_read_only_database_signs_and_starts(new_cluster, replica):
    cluster = new_cluster()
    client = replica(cluster.folder)
    for name in ["k", "unused"]:
        client.create(name)
    configure(cluster, "default_transaction_read_only", "on")
    wait_for(lambda: code_of(client.rotate, "k") == "UNAVAILABLE")
    for _ in range(10):
        code, message = status_of(client.create, "new")
        assert code == "UNAVAILABLE" and "read-only" in message
    assert client.sign("unused") == replica(cluster.folder).sign("unused")
    assert client.health() == SERVING


def test_a_replica_leaves_a_fenced_primary_for_its_successor(new_cluster, replica):
    old = new_cluster()
    replica(old.folder).create("k")
    new = new_cluster(standby_of=old)
    client = replica(old.folder, new.folder)
    client.sign("k")
    configure(old, "default_transaction_read_only", "on")
    promote(new)
    replica(new.folder).change("disable", "k")
    wait_for(lambda: code_of(client.sign, "k") == "FAILED_PRECONDITION")
    new.stop()
    wait_for(lambda: client.health() == NOT_SERVING)
    # The cached record, which is disabled, is used until the lease expires.
    wait_for(lambda: code_of(client.sign, "k") != "FAILED_PRECONDITION")
    code, message = status_of(client.sign, "k")
    assert code == "UNAVAILABLE" and str(new.folder) in message


def test_changes_that_wait_for_a_standby_hold_up_no_read(new_cluster, replica):
    cluster = new_cluster()
    client = replica(cluster.folder)
    client.create("k")
    configure(cluster, "synchronous_standby_names", "away")
    wait_for(lambda: code_of(client.create, f"k{time.time()}") == "UNAVAILABLE")

    def read_while_changes_wait(number):
        if number > 0:
            return code_of(client.create, f"new{number}"), time.monotonic()
        time.sleep(0.5)
        assert client.sign("k") == replica(cluster.folder).sign("k")
        return "OK", time.monotonic()

    read, *changes = at_once(read_while_changes_wait, range(4))
    assert {code for code, _ in changes} == {"UNAVAILABLE"}
    assert read[1] < max(end for _, end in changes)


def test_each_host_is_named_in_the_error(new_cluster, new_folder, replica):
    absent = [new_folder(), new_folder()]
    standby = new_cluster(standby_of=new_cluster())
    for hosts, causes in [(absent, []), ([standby.folder, *absent], ["standby"])]:
        server = replica(*hosts, wait=False)
        assert server.process.wait(PATIENCE) == 1
        (line,) = server.events("start_failed")
        assert all(str(word) in line["message"] for word in [*hosts, *causes])


class ForgetfulNat:
    """Relays a loopback port to a cluster, and drops idle connections in silence."""

    IDLE_SECONDS = 1.5

    def __init__(self, cluster):
        self.door, self.forgotten = socket.create_server(("127.0.0.1", 0)), []
        self.path = str(cluster.folder / ".s.PGSQL.5432")
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while near := self.door.accept()[0]:
                threading.Thread(target=self.relay, args=[near], daemon=True).start()

    def relay(self, near):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as far:
            far.connect(self.path)
            while ready := select.select([near, far], [], [], self.IDLE_SECONDS)[0]:
                if not (data := ready[0].recv(1 << 16)):
                    return near.close()
                (far if ready[0] is near else near).sendall(data)
            self.forgotten.append(near)


def test_a_connection_that_a_nat_forgot_fails_no_call(new_cluster, replica):
    nat = ForgetfulNat(new_cluster())
    client = replica("127.0.0.1", port=nat.door.getsockname()[1])

    def use_every_connection(prefix):
        names = [f"{prefix}{number}" for number in range(30)]
        at_once(lambda name: client.create(name) and client.sign(name), names)

    use_every_connection("a")
    wait_for(lambda: nat.forgotten)
    use_every_connection("b")
    assert client.server.events("store_down") == []
    nat.door.close()
