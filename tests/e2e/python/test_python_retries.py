"""Which failed calls both Python clients retry, where, and for how long."""

import time

import grpc
import pytest
from mock_replica import fail, in_turn, stall
from support.rpc_client import NOT_SERVING, SERVING
from support.waiting import wait_for


@pytest.mark.parametrize(
    "failure",
    [fail("UNAVAILABLE"), fail("CANCELLED"), fail("RESOURCE_EXHAUSTED", pushback=0)],
    ids=["UNAVAILABLE", "CANCELLED", "RESOURCE_EXHAUSTED"],
)
def test_the_largest_message_is_retried(start_replica, new_client, signed, failure):
    replica = start_replica(Sign=in_turn(failure, signed))
    assert new_client(replica.address).sign("k", bytes(4 << 20)).key_version == 1
    assert len(replica.requests) == 2


@pytest.mark.parametrize("errno", ["Invalid argument", "No such file or directory"])
def test_a_first_connection_is_retried_only_for_a_stray_errno(
    isosign, start_replica, new_client, signed, errno
):
    text = "connections to all backends failing; last error: UNKNOWN: ipv4:10.0.0.1:1: "
    stray, real = (fail("UNAVAILABLE", text + end) for end in [errno, "No route"])
    replica = start_replica(Sign=in_turn(real, stray, signed))
    client = new_client(replica.address)
    with pytest.raises(isosign.Unavailable, match="No route"):
        client.sign("k", b"")
    assert client.sign("k", b"").key_version == 1


def test_other_failures_are_final(isosign, start_replica, new_client):
    cases = [
        (fail("RESOURCE_EXHAUSTED"), isosign.ResourceExhausted),
        (fail("RESOURCE_EXHAUSTED", pushback=-1), isosign.ResourceExhausted),
        (fail("DEADLINE_EXCEEDED"), isosign.DeadlineExceeded),
        (fail("DATA_LOSS"), isosign.DataLoss),
        (fail("UNIMPLEMENTED"), isosign.Unsupported),
        (fail("INTERNAL"), isosign.InternalError),
        (b"", isosign.InternalError),
        (b"\x0a\xff", isosign.InternalError),
    ]
    replica = start_replica(Sign=in_turn(*(answer for answer, _ in cases)))
    client = new_client(replica.address)
    for count, (_, error) in enumerate(cases, 1):
        with pytest.raises(error):
            client.sign("k", b"")
        assert len(replica.requests) == count


def test_the_servers_hint_is_followed(isosign, start_replica, new_client, signed):
    soon, late = (fail("RESOURCE_EXHAUSTED", pushback=ms) for ms in (300, 3_600_000))
    replica = start_replica(Sign=in_turn(soon, signed, late))
    client, start = new_client(replica.address), time.monotonic()
    client.sign("k", b"")
    assert time.monotonic() - start >= 0.3
    with pytest.raises(isosign.ResourceExhausted) as caught:
        client.sign("k", b"")
    assert (caught.value.retry_after, len(replica.requests)) == (3600, 3)


def test_retries_come_to_an_end(isosign, start_replica, new_client):
    replica = start_replica(Sign=fail("UNAVAILABLE", "the store is down"))
    with pytest.raises(isosign.Unavailable, match="^the store is down$"):
        new_client(replica.address, retry_for=0).sign("k", b"")
    assert len(replica.requests) == 1
    with pytest.raises(isosign.Unavailable):
        new_client(replica.address, retry_for=0.2).sign("k", b"")
    assert 3 <= len(replica.requests) <= 5


def test_the_attempts_share_a_deadline(isosign, start_replica, new_client, signed):
    time_left = []

    def note_deadline(request, context):
        time_left.append(context.time_remaining())
        return signed

    busy = fail("RESOURCE_EXHAUSTED", pushback=500)
    replica = start_replica(Sign=in_turn(busy, note_deadline, note_deadline, stall))
    client = new_client(replica.address, timeout=9)
    client.sign("k", b"")
    client.sign("k", b"", timeout=float("inf"))
    assert time_left[0] < 8.7 and time_left[1] > 3600
    with pytest.raises(isosign.DeadlineExceeded, match="did not answer"):
        client.sign("k", b"", timeout=0.1)


def test_only_a_safe_rotation_is_retried(isosign, start_replica, new_client):
    lost, busy = fail("UNAVAILABLE"), fail("RESOURCE_EXHAUSTED", pushback=0)
    replica = start_replica(RotateKey=in_turn(busy, lost, lost, fail("ABORTED")))
    client = new_client(replica.address)
    with pytest.raises(isosign.Unavailable, match="may have made the change"):
        client.rotate_key("k")
    with pytest.raises(isosign.Aborted, match="may have made the change"):
        client.rotate_key("k", expected_version=1)
    assert [request.expected_version for request in replica.requests] == [0, 0, 1, 1]


def test_changes_that_are_safe_to_repeat_are_retried(
    key_pb, store_pb, start_replica, new_client
):
    calls = {
        "StageKeyVersion": lambda: client.stage_version("k"),
        "PromoteKeyVersion": lambda: client.promote_version("k", 2),
        "RetireKeyVersion": lambda: client.retire_version("k", 1),
        "UpdateKey": lambda: client.update_key("k", labels={"team": "shop"}),
        "DestroyKey": lambda: client.destroy_key("k"),
        "ChangeMasterKey": lambda: client.change_master_key(),
        "MoveMasterKey": lambda: client.change_master_key(to="command"),
        "UpgradeStore": lambda: client.upgrade_store(),
    }
    replies = {"StageKeyVersion": key_pb.StageKeyVersionResponse(key_version=2)}
    lost = fail("UNAVAILABLE")
    replica = start_replica(**{m: in_turn(lost, replies.get(m, b"")) for m in calls})
    client = new_client(replica.address)
    for method, call in calls.items():
        replica.requests.clear()
        call()
        first, second = replica.requests
        assert first == second and type(first).__name__ == f"{method}Request"


def messages_of(replica):
    return [[item.message for item in batch.requests] for batch in replica.requests]


@pytest.fixture
def sign_each(pb):
    """sign_each(failures) gives a BatchSign. A signature is a copy of its message."""

    def make(failures):
        def answer(item):
            if item.message not in failures:
                return {"response": {"signature": item.message}}
            code, pause = failures[item.message]
            number = grpc.StatusCode[code].value[0]
            return {"error": {"code": number, "message": code, "retry_after_ms": pause}}

        def handle(batch, context):
            return pb.BatchSignResponse(results=list(map(answer, batch.requests)))

        return handle

    return make


def test_a_batch_resends_only_what_may_succeed(start_replica, new_client, sign_each):
    failures = {
        b"busy": ("RESOURCE_EXHAUSTED", 20),
        b"missing": ("NOT_FOUND", 0),
        b"late": ("DEADLINE_EXCEEDED", 0),
        b"hopeless": ("RESOURCE_EXHAUSTED", 3_600_000),
        b"empty": ("OK", 0),
        b"down": ("UNAVAILABLE", 0),
    }
    handler = in_turn(sign_each(failures), fail("UNAVAILABLE"), sign_each({}))
    replica = start_replica(BatchSign=handler)
    results = new_client(replica.address).sign_many("k", [b"fine", *failures])
    assert messages_of(replica)[1:] == [[b"busy", b"late", b"down"]] * 2
    assert [r.unwrap().signature if r else type(r.error).__name__ for r in results] == [
        b"fine",
        b"busy",
        "NotFound",
        b"late",
        "ResourceExhausted",
        "InternalError",
        b"down",
    ]


def test_a_batch_shrinks_and_keeps_its_results(
    isosign, start_replica, new_client, sign_each
):
    handler = in_turn(fail("INVALID_ARGUMENT"), sign_each({}), b"")
    replica = start_replica(BatchSign=handler)
    results = new_client(replica.address).sign_many("k", [b"a"] * 1200)
    assert list(map(len, messages_of(replica))) == [1000, 500, 500]
    assert all(results[:500]) and len(results) == 1200
    assert {type(result.error) for result in results[500:]} == {isosign.InternalError}


def test_calls_go_in_turn_to_the_serving_replicas(
    start_replica, new_client, signed, monkeypatch
):
    def shares():
        before = [len(replica.requests) for replica in replicas]
        for _ in range(6):
            client.sign("k", b"")
        return [len(replica.requests) - n for replica, n in zip(replicas, before)]

    replicas = [start_replica(Sign=in_turn(signed), health=NOT_SERVING) for _ in "123"]
    # This stands for a name that has three addresses.
    target = "ipv4:" + ",".join(replica.address for replica in replicas)
    monkeypatch.setattr("isosign._client.options.Options.target", target)
    client = new_client(replicas[0].address)
    assert client.is_serving() is False
    assert sum(shares()) == 6, "while none is serving, any will do"
    for replica in replicas[1:]:
        replica.set_health(SERVING)
    wait_for(lambda: shares() == [0, 3, 3])
