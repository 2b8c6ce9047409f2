"""Rotation, on both stores."""

import pytest
from support.rpc_client import MESSAGE, code_of, status_of
from support.waiting import at_once


def test_the_new_version_signs_and_the_old_one_still_verifies_and_proves(store):
    client = store.start()
    first = client.create("plain")
    client.create("undeniable", "chaum-p256")
    old, old_undeniable = client.sign("plain"), client.sign("undeniable")
    second, _ = at_once(lambda name: client.rotate(name, 1), ["plain", "undeniable"])
    assert second.current_version == 2 and second.create_time == first.create_time
    assert second.versions[0] == first.versions[0]
    assert client.server.metric("isosign_key_changes_total") == 4

    assert client.server.stop() == 0
    client = store.start()
    assert client.key("plain") == second
    new = client.Sign(key_name="plain", message=MESSAGE)
    assert new.key_version == 2 and new.signature != old
    assert client.sign("plain", 1) == old
    assert code_of(client.sign, "plain", 3) == "NOT_FOUND"
    for signature, version in [(old, 1), (new.signature, 2)]:
        reply = client.Verify(key_name="plain", message=MESSAGE, signature=signature)
        assert (reply.verdict, reply.key_version) == (client.api.VERDICT_VALID, version)
        assert not client.verifies("plain", signature, 3 - version)

    reply = client.GetPublicKey(key_name="undeniable", all_versions=True)
    by_first, by_second = (
        ["undeniable", key.public_key, old_undeniable] for key in reply.public_keys
    )
    assert client.proves("Confirm", *by_first)
    assert not client.proves("Disavow", *by_first)
    assert client.proves("Disavow", *by_first, message=b"another")
    assert client.proves("Disavow", *by_second)


def test_of_racing_rotations_one_wins_if_they_expect_a_version_or_else_all(store):
    client = store.start()
    for name in ["expected", "any"]:
        client.create(name)
    calls = [("expected", 1), ("any", 0)] * 4
    codes = at_once(lambda call: code_of(client.rotate, *call), calls)
    assert sorted(codes[0::2]) == ["ABORTED"] * 3 + ["OK"]
    assert client.key("expected").current_version == 2
    assert codes[1::2] == ["OK"] * 4
    versions = client.key("any").versions
    assert [version.version for version in versions] == [1, 2, 3, 4, 5]
    assert len({version.fingerprint for version in versions}) == 5


def test_a_refused_rotation_or_creation_changes_nothing(store):
    client = store.start()
    client.create("k")
    before = store.rows()
    assert code_of(client.rotate, "k", 2) == "ABORTED"
    assert code_of(client.rotate, "k", 2**32 - 1) == "ABORTED"
    assert code_of(client.rotate, "K") == "NOT_FOUND"
    assert code_of(client.rotate, "") == "INVALID_ARGUMENT"
    assert code_of(client.create, "k", "chaum-p256") == "ALREADY_EXISTS"
    assert store.rows() == before


@pytest.mark.deep
def test_a_key_has_at_most_512_versions(store):
    client = store.start()
    client.create("k")
    signature = client.sign("k")
    for _ in range(7):
        at_once(client.rotate, ["k"] * 73)
    code, message = status_of(client.rotate, "k")
    assert code == "FAILED_PRECONDITION" and "512" in message
    assert client.key("k").current_version == 512
    assert client.verifies("k", signature)
