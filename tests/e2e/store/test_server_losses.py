"""The server notices what it loses, while that can be put right."""

import contextlib
import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from support.audit_log import AuditLog
from support.cli_runner import offline_fixture  # noqa: F401
from support.rpc_client import NOT_SERVING, SERVING, code_of
from support.sealed_format import master_key_id
from support.stores import new_master_key
from support.waiting import PATIENCE, wait_for


def wait_until(server, what, intact):
    wait_for(lambda: server.metric("isosign_intact", what=what) == intact)


def warnings_of(client):
    return " ".join(text for page in client.pages("Backup") for text in page.warnings)


@pytest.mark.parametrize("loss", ["deleted", "overwritten"])
def test_a_lost_master_key_is_noticed_and_the_keys_work(store, loss):
    client = store.start()
    client.create("k")
    keys = store.master_keys()
    store.master_key_file.unlink()
    if loss == "overwritten":
        store.set_master_keys(new_master_key())
    assert master_key_id(*keys).hex() in warnings_of(client)
    assert client.server.metric("isosign_last_backup_timestamp_seconds") == 0
    wait_for(lambda: client.server.events("master_key_lost"))
    wait_until(client.server, "master_key", 0)
    assert client.sign("k") and client.health() == SERVING

    store.set_master_keys(*keys)
    wait_until(client.server, "master_key", 1)
    assert warnings_of(client) == ""


def test_a_running_server_can_save_a_store_whose_master_key_is_gone(store):
    client = store.start()
    client.create("k")
    signature = client.sign("k")
    store.set_master_keys(new_master_key())
    assert code_of(client.ChangeMasterKey) == "FAILED_PRECONDITION"
    reply = client.ChangeMasterKey(old_key_lost=True)
    assert reply.changed and reply.old_key_lost
    assert client.server.stop() == 0
    assert store.start().sign("k") == signature


def test_a_deleted_file_is_noticed_and_can_still_be_backed_up(new_store):
    store = new_store("sqlite")
    client = store.start()
    client.create("k")
    (store.folder / "keys.db").unlink()
    (line,) = wait_for(lambda: client.server.events("store_lost"))
    assert "take a backup" in line["message"] and "deleted" in warnings_of(client)
    wait_until(client.server, "store", 0)
    signature, pages = client.sign("k"), client.backup()
    assert client.health() == SERVING and client.server.stop() == 0

    client = store.start()
    client.restore(pages)
    assert client.sign("k") == signature


def test_with_an_emptied_file_health_turns_when_calls_fail(new_store):
    store = new_store("sqlite")
    client = store.start()
    for name in ["cached", "unused"]:
        client.create(name)
    client.sign("cached")
    os.truncate(store.folder / "keys.db", 0)
    wait_until(client.server, "store", 0)
    assert client.sign("cached") and client.health() == SERVING
    assert code_of(client.sign, "unused") == "UNAVAILABLE"
    wait_for(lambda: client.health() == NOT_SERVING)


def test_emptied_tables_are_noticed_and_a_restore_mends_them(store):
    client = store.start()
    client.create("k")
    signature, pages = client.sign("k"), client.backup()
    for table in ["key_versions", "keys"]:
        store.sql(f"DELETE FROM {table}")
    wait_until(client.server, "store", 0)
    wait_for(lambda: client.health() == NOT_SERVING)
    wait_for(lambda: code_of(client.sign, "k") == "NOT_FOUND")
    assert "it had 1, and now has 0" in warnings_of(client)

    client.restore(pages)
    wait_for(lambda: client.health() == SERVING)
    wait_until(client.server, "store", 1)
    assert client.sign("k") == signature


def test_a_store_that_goes_back_in_time_is_noticed(new_store):
    store = new_store("sqlite")
    client = store.start()
    client.create("k")
    older = store.files()
    client.change("disable", "k")
    time.sleep(2)  # The server looks at the revision four times a second.
    with open(store.folder / "keys.db", "r+b") as file:
        file.write(older)
    (line,) = wait_for(lambda: client.server.events("store_lost"))
    assert "back in time" in line["message"]


def test_the_cli_restores_into_a_store_that_is_not_serving(new_store, offline):
    store = new_store("sqlite")
    client = store.start("--destroy-delay", "1ms")
    offline.command += ["--server", client.server.address, "--retry-for", "0"]
    for name in ["k", "destroyed"]:
        client.create(name)
    offline("store backup --out backup")
    client.change("destroy", "destroyed")
    wait_for(lambda: client.states("destroyed") == ["DESTROYED"])
    store.sql("DELETE FROM keys")
    wait_for(lambda: client.health() == NOT_SERVING)
    assert code_of(client.create, "destroyed") == "ALREADY_EXISTS"
    offline("store restore backup")
    assert client.sign("k") and client.states("destroyed") == ["DESTROYED"]


def test_a_new_store_is_warned_of_and_may_be_forbidden(store, start_server):
    def made(server):
        events = [line["event"] for line in server.events()]
        return [event for event in events if event.endswith("_created")]

    store.flags.append("--no-create")
    assert "--no-create" in store.refusal()
    assert list(store.folder.iterdir()) == []
    for expected in [["master_key_created", "store_created"], []]:
        init = start_server(*store.flags, "--init", wait=False)
        assert init.process.wait(PATIENCE) == 0 and made(init) == expected
    assert made(store.start().server) == []


def test_an_emptied_file_is_a_new_store(new_store):
    store = new_store("sqlite")
    assert store.start().server.stop() == 0
    os.truncate(store.folder / "keys.db", 0)
    store.flags.append("--no-create")
    assert "empty" in store.refusal() and store.files() == b""
    store.flags.pop()
    server = store.start().server
    assert server.metric("isosign_warnings_total", event="store_created") == 1
    assert server.events("store_created")[0]["level"] == "warning"


def test_the_audit_logs_folder_is_made_again(start_server, connect, tmp_path):
    audit = AuditLog(tmp_path / "audit")
    client = connect(start_server(*audit.flags))
    shutil.rmtree(audit.path.parent)
    wait_for(lambda: client.server.events("audit_folder_lost"))
    client.create("k")
    assert len(audit.news()) == 2


def test_a_blocked_audit_log_is_noticed_with_no_call(start_server, connect, tmp_path):
    audit = AuditLog(tmp_path)
    client = connect(start_server(*audit.flags))
    while not audit.path.is_dir():  # The server may make the file again first.
        audit.path.unlink()
        with contextlib.suppress(FileExistsError):
            audit.path.mkdir()
    wait_for(lambda: client.health() == NOT_SERVING)
    wait_for(lambda: client.server.events("audit_log_blocked"))
    wait_until(client.server, "audit_log", 0)
    assert code_of(client.names) == "UNAVAILABLE"
    audit.path.rmdir()
    wait_for(lambda: client.health() == SERVING)
    wait_until(client.server, "audit_log", 1)


def test_a_jump_of_the_clock_erases_no_key(start_server, connect, tmp_path):
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    clock = tmp_path / "clock"

    def set_clock(offset):
        (tmp_path / "next").write_text(offset)
        (tmp_path / "next").rename(clock)

    set_clock("+0")
    faked = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(clock)}
    faked |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    faked |= {"FAKETIME_FORCE_MONOTONIC_FIX": "0", "NO_FAKE_STAT": "1"}
    client = connect(start_server(env=faked))
    for name in ["faketime_shm", "sem.faketime_sem"]:  # A kill would leave these.
        Path(f"/dev/shm/{name}_{client.server.process.pid}").unlink(missing_ok=True)
    client.create("k")
    client.change("destroy", "k")
    for count, offset in enumerate(["+31d", "+0"], 1):
        set_clock(offset)
        wait_for(lambda: len(client.server.events("clock_jumped")) == count)
    client.change("cancel", "k")
    client.change("enable", "k")
    assert client.sign("k")


def test_sighup_reloads(start_server, connect, tmp_path):
    policy = tmp_path / "policy"
    policy.write_text("* all *")
    client = connect(start_server("--policy", policy))
    client.server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: len(client.server.events("policy_loaded")) == 2)
    assert client.server.events("reloading") and client.create("k")


def test_an_empty_path_is_named_wherever_it_comes_from(start_server, tmp_path):
    (tmp_path / "config").write_text('master-key-file = ""')
    flags = ["--policy", "", "--config", tmp_path / "config"]
    server = start_server(*flags, env={"ISOSIGN_AUDIT_LOG": ""})
    named = [line["message"].split()[0] for line in server.events("empty_setting")]
    assert named == ["--policy", "--audit-log", "--master-key-file"]
