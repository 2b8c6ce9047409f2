"""The states of a version, and its destruction, on both stores."""

import time

import pytest
from support.rpc_client import MESSAGE, code_of
from support.sealed_format import open_store
from support.waiting import at_once, wait_for

REFUSED = "FAILED_PRECONDITION"
VERBS = ["enable", "disable", "destroy", "cancel"]
# From each state, where each of VERBS leads.
TRANSITIONS = {
    "ENABLED": ["ENABLED", "DISABLED", "DESTROY_SCHEDULED", REFUSED],
    "DISABLED": ["ENABLED", "DISABLED", "DESTROY_SCHEDULED", "DISABLED"],
    "DESTROY_SCHEDULED": [REFUSED, REFUSED, "DESTROY_SCHEDULED", "DISABLED"],
    "DESTROYED": [REFUSED, REFUSED, "DESTROYED", REFUSED],
}


def check_transitions(client, start, names):
    """Gives each of VERBS to one of the keys, whose version 1 is in `start`."""

    def attempt(verb, name):
        before = client.key(name)
        assert client.states(name) == [start]
        code = code_of(client.change, verb, name)
        (state,) = client.states(name)
        if state == start:
            assert client.key(name) == before
        has_time = client.key(name).versions[0].HasField("destroy_time")
        assert has_time == state.startswith("DESTROY")
        assert code_of(client.sign, name) == ("OK" if state == "ENABLED" else REFUSED)
        assert code == "OK" or state == start
        return state if code == "OK" else code

    ends = at_once(lambda pair: attempt(*pair), list(zip(VERBS, names)))
    assert ends == TRANSITIONS[start], start


def test_each_change_from_each_state_short_of_destroyed(store):
    client = store.start()
    ways = {"ENABLED": None, "DISABLED": "disable", "DESTROY_SCHEDULED": "destroy"}

    def check(start):
        names = [client.create(f"{start}/{verb}").name for verb in VERBS]
        if ways[start]:
            at_once(lambda name: client.change(ways[start], name), names)
        check_transitions(client, start, names)

    at_once(check, list(ways))
    version = client.key("ENABLED/destroy").versions[0]
    delay = version.destroy_time.seconds - version.create_time.seconds
    assert delay // 3600 == 30 * 24
    for verb in VERBS:
        assert code_of(client.change, verb, "ENABLED/enable", 0) == "INVALID_ARGUMENT"
        assert code_of(client.change, verb, "ENABLED/enable", 2) == "NOT_FOUND"
        assert code_of(client.change, verb, "absent") == "NOT_FOUND"
        assert code_of(client.change, verb, "no name") == "INVALID_ARGUMENT"


@pytest.mark.parametrize(
    "verb", ["disable", pytest.param("destroy", marks=pytest.mark.deep)]
)
def test_a_version_out_of_use_gives_only_its_public_key(store, verb):
    client = store.start()
    client.create("k")
    client.create("u", "chaum-p256")
    signature, public_key = client.sign("k"), client.public_key("k")
    claim = ["u", client.public_key("u"), client.sign("u")]
    assert client.verifies("k", signature) and client.proves("Confirm", *claim)
    at_once(lambda name: client.change(verb, name), ["k", "u"])

    codes = [
        code_of(client.sign, "k"),
        code_of(client.sign, "k", 1),
        code_of(client.verifies, "k", signature),
        code_of(client.verifies, "k", signature, 1),
        code_of(client.proves, "Confirm", *claim),
        code_of(client.proves, "Disavow", *claim, message=b"another"),
        code_of(client.public_key, "k"),
        code_of(client.GetPublicKey, key_name="k", all_versions=True),
    ]
    assert codes == [REFUSED] * len(codes)
    assert client.public_key("k", 1) == public_key
    reply = client.Verify(public_key=public_key, message=MESSAGE, signature=signature)
    assert reply.verdict == client.api.VERDICT_VALID

    client.rotate("k", 1)
    assert client.verifies("k", client.sign("k"))
    assert code_of(client.verifies, "k", signature) == REFUSED
    reply = client.GetPublicKey(key_name="k", all_versions=True)
    assert [key.key_version for key in reply.public_keys] == [2]
    assert reply.omitted_versions == [1]


def test_a_private_key_is_erased_when_its_delay_has_passed(store):
    client = store.start("--destroy-delay", "500ms")
    names = [client.create(verb).name for verb in VERBS]
    client.create("spared")
    public_key, began = client.public_key(names[0]), time.time()
    keys = at_once(lambda name: client.change("destroy", name), names)
    due = keys[0].versions[0].destroy_time.ToMicroseconds() / 1e6
    assert began + 0.5 <= due <= time.time() + 0.5
    wait_for(lambda: client.states(names[0]) == ["DESTROYED"])
    assert time.time() >= due
    wait_for(lambda: all(client.states(name) == ["DESTROYED"] for name in names))

    private_keys = open_store(store, *store.master_keys())
    assert [name for (name, _), key in private_keys.items() if key] == ["spared"]
    check_transitions(client, "DESTROYED", names)
    assert client.public_key(names[0], 1) == public_key
    assert code_of(client.create, names[0]) == "ALREADY_EXISTS"
    assert not client.server.events("destruction_failed")


def test_sqlite_keeps_no_copy_of_a_destroyed_key(new_store):
    store = new_store("sqlite")
    client = store.start("--destroy-delay", "200ms")
    client.create("k")
    ((sealed,),) = store.sql("SELECT sealed_private_key FROM key_versions")
    assert sealed in store.files()
    client.change("destroy", "k")
    wait_for(lambda: client.states("k") == ["DESTROYED"])
    assert sealed[17:49] not in store.files()


@pytest.mark.deep
def test_a_cancelled_destruction_never_comes_and_another_outlives_a_kill(store):
    client = store.start("--destroy-delay", "10s")
    for name in ["cancelled", "doomed"]:
        client.create(name)
    signature = client.sign("cancelled")
    client.change("destroy", "cancelled")
    client.change("cancel", "cancelled")
    due = client.change("destroy", "doomed").versions[0].destroy_time
    client.server.kill()
    wait_for(lambda: time.time() > due.ToMicroseconds() / 1e6)

    client = store.start("--destroy-delay", "1s")
    wait_for(lambda: client.states("doomed") == ["DESTROYED"])
    assert code_of(client.change, "cancel", "doomed") == REFUSED
    assert client.states("cancelled") == ["DISABLED"]
    client.change("enable", "cancelled")
    assert client.sign("cancelled") == signature
