"""The audit log: its lines and its rotation."""

import base64
import datetime
import hashlib
import queue
import re
import time

import pytest
from support.audit_log import AuditLog, read_lines
from support.authority import DOMAIN, Authority, uri
from support.rpc_client import MESSAGE, code_of
from support.stores import new_master_key
from support.waiting import PATIENCE, wait_for

ME = "ipv4:127.0.0.1"
SHA256 = f"sha256:{hashlib.sha256(MESSAGE).hexdigest()}"
SHA512 = f"sha512:{hashlib.sha512(MESSAGE).hexdigest()}"


@pytest.fixture
def audit(tmp_path):
    return AuditLog(tmp_path)


@pytest.fixture
def store(new_store):
    return new_store("sqlite")


@pytest.fixture
def client(store, audit):
    """Of a server with the keys "k" and "u", which is undeniable."""
    client = store.start(*audit.flags)
    client.create("k")
    client.create("u", "chaum-p256")
    audit.news()
    return client


def line(operation, outcome="OK", caller=ME, **more):
    return {"caller": caller, "operation": operation, "outcome": outcome, **more}


def summary(lines):
    return [(line["operation"], line.get("key"), line["outcome"]) for line in lines]


def test_a_signature_and_a_verdict_are_logged_by_their_digest(client, audit):
    client.rotate("k")
    public_key = client.public_key("k", 1)
    audit.news()
    signature = client.sign("k", 1)
    client.sign("u", context=b"receipt")
    client.Sign(key_name="u", digest={"sha512": hashlib.sha512(MESSAGE).digest()})
    client.verifies("k", signature)
    client.verifies("k", signature, 2)
    client.Verify(public_key=public_key, message=MESSAGE, signature=signature)
    fingerprint = hashlib.sha256(public_key).hexdigest()
    assert audit.news() == [
        line("Sign", key="k", version=1, digest=SHA256),
        line("Sign", key="u", version=1, digest=SHA512, context="receipt"),
        line("Sign", key="u", version=1, digest=SHA512),
        line("Verify", key="k", version=1, digest=SHA256, verdict="valid"),
        line("Verify", key="k", version=2, digest=SHA256, verdict="invalid"),
        line("Verify", public_key=fingerprint, digest=SHA256, verdict="valid"),
    ]
    for text in [audit.path.read_text(), client.server.log_path.read_text()]:
        for data in [MESSAGE, signature]:
            forms = [data.hex(), base64.b64encode(data).decode(), MESSAGE.decode()]
            assert not [form for form in forms if form in text]
    metric = client.server.metric("isosign_audit_lines_total", result="ok")
    assert metric == audit.seen
    assert audit.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("path", ["audit.log", "data/audit.log", "new/logs/audit.log"])
def test_a_first_start_makes_the_folder(start_server, connect, tmp_path, path):
    connect(start_server("--audit-log", path)).ListAlgorithms()
    assert [each["operation"] for each in read_lines(tmp_path / path)] == [
        "ListAlgorithms"
    ]
    assert (tmp_path / path).parent.stat().st_mode & 0o777 == 0o700


def test_the_time_is_in_utc(start_server, connect, audit):
    client = connect(start_server(*audit.flags, env={"TZ": "EAST-9"}))
    began = time.time()
    client.ListAlgorithms()
    text = read_lines(audit.path)[0]["time"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", text)
    logged = datetime.datetime.fromisoformat(text).timestamp()
    assert began - 0.001 <= logged <= time.time()


def test_a_read_has_one_line_and_a_change_has_two(client, audit, store):
    client.health()
    client.ListAlgorithms()
    client.names()
    client.key("k")
    client.public_key("k")
    pages = client.backup()
    reads = [("ListAlgorithms", None), ("ListKeys", None), ("GetKey", "k")]
    reads += [("GetPublicKey", "k"), ("Backup", None)]
    assert summary(audit.news()) == [(*read, "OK") for read in reads]

    client.create("new")
    client.rotate("k")
    for verb in ["disable", "enable", "destroy", "cancel"]:
        client.change(verb, "k", 2)
    client.restore(pages)
    store.set_master_keys(new_master_key(), *store.master_keys())
    client.ChangeMasterKey()
    changes = [("CreateKey", "new"), ("RotateKey", "k"), ("DisableKeyVersion", "k")]
    changes += [("EnableKeyVersion", "k"), ("DestroyKeyVersion", "k")]
    changes += [("CancelDestruction", "k"), ("Restore", None)]
    changes += [("ChangeMasterKey", None)]
    lines = audit.news()
    expected = [(*change, end) for change in changes for end in ["STARTED", "OK"]]
    assert summary(lines) == expected
    assert [line.get("version") for line in lines[1::2]] == [1] + [2] * 5 + [None] * 2


def test_a_destruction_is_logged_as_the_servers_own(store, audit):
    client = store.start(*audit.flags, "--destroy-delay", "1ms")
    client.create("k")
    client.change("destroy", "k")
    wait_for(lambda: client.states("k") == ["DESTROYED"])
    assert client.server.stop() == 0
    assert [each for each in audit.news() if each["caller"] != ME] == [
        line("destruction", outcome, "isosignd", key="k", version=1)
        for outcome in ["STARTED", "OK"]
    ]


def test_refusals_are_logged_under_the_certificates_name(
    start_server, connect, audit, tmp_path
):
    authority, policy = Authority(), tmp_path / "policy.txt"
    policy.write_text(f"{DOMAIN}alice sign mine/*\n")
    flags = [*authority.server_flags(tmp_path), "--policy", policy]
    server = start_server(*audit.flags, *flags)
    expired = connect(server, authority.credentials(uri("alice"), days=-1))
    assert code_of(expired.sign, "mine/k") == "UNAVAILABLE"
    alice = connect(server, authority.credentials(uri("alice")))
    for call, name in [(alice.sign, "mine/k"), (alice.sign, "k"), (alice.create, "k")]:
        code_of(call, name)
    code_of(alice.sign, "mine/no name")
    assert audit.news() == [
        line("Sign", "NOT_FOUND", DOMAIN + "alice", key="mine/k"),
        line("Sign", "PERMISSION_DENIED", DOMAIN + "alice", key="k"),
        line("CreateKey", "PERMISSION_DENIED", DOMAIN + "alice", key="k"),
        line("Sign", "INVALID_ARGUMENT", DOMAIN + "alice"),
    ]


def test_a_batch_has_a_line_for_each_item_or_one_for_its_failure(client, audit):
    items = [{"key_name": name, "message": MESSAGE} for name in ["k", "absent", "u"]]
    client.BatchSign(requests=items)
    assert sorted(audit.news(), key=lambda each: each["key"]) == [
        line("BatchSign", "NOT_FOUND", key="absent"),
        line("BatchSign", key="k", version=1, digest=SHA256),
        line("BatchSign", key="u", version=1, digest=SHA512),
    ]
    code_of(client.BatchVerify, requests=items[:1] * 1001)
    assert audit.news() == [line("BatchVerify", "INVALID_ARGUMENT")]


def test_a_proofs_line_is_the_same_whatever_happens(client, audit):
    genuine, forged = client.sign("u"), client.sign("u", message=b"another")
    key = ["u", client.public_key("u")]
    expected = [line("proof", key="u", version=1, digest=SHA512)]
    audit.news()
    for rpc, provable in [("Confirm", genuine), ("Disavow", forged)]:
        for signature in [genuine, forged]:
            assert client.proves(rpc, *key, signature) == (signature == provable)
            assert audit.news() == expected

        # The line is there before move 2, and a false move 3 adds nothing.
        _, (claim, opening) = client.moves(rpc, *key, provable)
        moves = queue.Queue()
        moves.put(claim)
        replies = client.stubs[rpc](iter(moves.get, None), timeout=PATIENCE)
        assert next(replies).HasField("commitment")
        assert audit.news() == expected
        opening.opening.nonce = bytes(32)
        moves.put(opening)
        moves.put(None)
        assert code_of(next, replies) == "INVALID_ARGUMENT"
    assert client.server.stop() == 0
    assert audit.news() == []


def test_full_files_move_up_and_the_oldest_are_dropped(store, audit):
    client = store.start(*audit.flags, "--audit-log-size", 1, "--audit-log-files", 2)
    client.create("u", "chaum-p256")
    # Each of these bytes takes six in JSON, so that some 600 lines fill a file.
    item = {"key_name": "u", "message": MESSAGE}
    for batch in range(21):
        context = b"%02d" % batch + b"\1" * 253
        client.BatchSign(requests=[{**item, "context": context}] * 100)
    paths = sorted(audit.path.parent.glob("audit.log*"), reverse=True)
    assert [path.name for path in paths] == ["audit.log.2", "audit.log.1", "audit.log"]
    assert all(2**19 < path.stat().st_size <= 2**20 for path in paths[:2])
    assert {path.stat().st_mode & 0o777 for path in paths} == {0o600}
    kept = [int(each["context"][:2]) for path in paths for each in read_lines(path)]
    first = 2100 - len(kept)
    assert first > 0 and kept == [number // 100 for number in range(first, 2100)]


def test_the_log_survives_a_kill_and_may_be_moved_away(client, audit, store):
    client.sign("k")
    client.server.kill()
    client = store.start(*audit.flags)
    client.key("k")
    assert summary(audit.news()) == [("Sign", "k", "OK"), ("GetKey", "k", "OK")]
    moved = audit.path.rename(audit.path.with_name("moved"))
    client.sign("u")
    assert summary(read_lines(audit.path)) == [("Sign", "u", "OK")]
    assert len(read_lines(moved)) == audit.seen


def test_a_log_that_cannot_be_written_stops_the_start(start_server, tmp_path):
    (tmp_path / "a-folder").mkdir()
    server = start_server("--audit-log", tmp_path / "a-folder", wait=False)
    assert server.process.wait(PATIENCE) == 1
    assert "a-folder: Is a directory" in server.events("start_failed")[0]["message"]


def test_a_callers_trace_ids_reach_its_lines_bounded_and_as_text(client, audit, api):
    def ids_in_lines(rpc, metadata, **fields):
        request = getattr(api, f"{rpc}Request")(**fields)
        code_of(client.stubs[rpc], request, metadata=metadata)
        lines = audit.news()
        return [(line.get("traceparent"), line.get("request_id")) for line in lines]

    trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
    hostile = '","outcome":"OK"}\\n{"x":"'
    both = [("traceparent", trace), ("x-request-id", hostile)]
    item = {"key_name": "k", "message": MESSAGE}
    assert ids_in_lines("Sign", both, **item) == [(trace, hostile)]
    assert ids_in_lines("Sign", both, key_name="absent") == [(trace, hostile)]
    twice = [(trace, hostile)] * 2
    assert ids_in_lines("BatchSign", both, requests=[item, item]) == twice
    assert ids_in_lines("RotateKey", both, key_name="k") == twice
    assert ids_in_lines("Sign", [], **item) == [(None, None)]
    repeated = [("x-request-id", "a" * 3000), ("x-request-id", "b")]
    assert ids_in_lines("Sign", repeated, **item) == [(None, "a" * 128)]
