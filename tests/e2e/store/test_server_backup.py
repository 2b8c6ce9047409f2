"""Backup and restore, within each kind of store and between the two."""

import time

import pytest
from support.rpc_client import code_of, status_of
from support.sealed_format import master_key_id
from support.stores import new_master_key
from support.waiting import at_once, wait_for


def start_with_key_of(source, store, *flags):
    store.set_master_keys(*source.master_keys())
    return store.start(*flags)


def test_keys_move_from_sqlite_to_postgres_and_back(new_store):
    origin = new_store("sqlite")
    client = origin.start("--destroy-delay", "1ms")
    names = [client.create(f"bulk/{number:03}").name for number in range(256)]
    names += [client.create("k").name, client.create("u", "chaum-p256").name]
    signature = client.sign("k")
    claim = ["u", client.public_key("u"), client.sign("u")]
    for _ in range(3):
        client.rotate("k")
    client.change("disable", "k", 2)
    client.change("destroy", "k", 3)
    wait_for(lambda: "DESTROYED" in client.states("k"))
    keys = list(map(client.key, names))

    for kind in ["postgres", "sqlite"]:
        pages = client.backup()
        assert [key.name for page in pages for key in page.keys] == names
        assert max(len(page.keys) for page in pages) <= 256
        client = start_with_key_of(origin, new_store(kind))
        assert client.restore(reversed(pages)) == (len(names), 0, 0, [])
        assert list(map(client.key, names)) == keys
        assert client.sign("k", 1) == signature and client.verifies("k", signature)
        assert client.proves("Confirm", *claim)


def test_a_backup_holds_what_was_there_when_it_began(store):
    client = store.start()
    names = [client.create(f"m{number:03}").name for number in range(257)]
    assert client.server.metric("isosign_last_backup_timestamp_seconds") == 0
    began = time.time()
    replies = [client.Backup()]
    while token := replies[-1].next_page_token:
        client.create(f"a{len(replies)}")
        replies.append(client.Backup(page_token=token))
    assert len(replies) > 1
    assert [key.name for reply in replies for key in reply.page.keys] == names
    ids = {reply.master_key_id for reply in replies}
    assert ids == {master_key_id(*store.master_keys()).hex()}
    ended = client.server.metric("isosign_last_backup_timestamp_seconds")
    assert int(began) <= ended <= time.time()


def test_restore_only_adds(store, new_store):
    source = new_store("sqlite")
    there = source.start("--destroy-delay", "1h")
    here = start_with_key_of(source, store, "--destroy-delay", "1ms")
    for name in ["behind", "destroyed", "disabled", "forked", "rotated"]:
        there.create(name)
    assert here.restore(there.backup()) == (5, 0, 0, [])

    changes = [
        lambda: here.change("destroy", "destroyed"),
        lambda: here.change("disable", "disabled"),
        lambda: here.rotate("forked"),
        lambda: here.rotate("rotated"),
        lambda: here.create("namesake"),
    ]
    kept = [key.name for key in at_once(lambda change: change(), changes)]
    wait_for(lambda: here.states("destroyed") == ["DESTROYED"])
    before = list(map(here.key, kept))
    here.sign("behind")  # Into the cache.
    for name in ["namesake", "new"]:
        there.create(name)
    for name in ["behind", "forked", "forked", "new"]:
        there.rotate(name)
    there.change("disable", "new")

    pages = there.backup()
    assert here.restore(pages) == (1, 1, 3, ["forked", "namesake"])
    assert list(map(here.key, kept)) == before
    for name in ["behind", "new"]:
        assert here.key(name) == there.key(name)
        assert here.sign(name) == there.sign(name)
    rows = store.rows()["key_versions"]
    assert here.restore(pages) == (0, 0, 5, ["forked", "namesake"])
    assert store.rows()["key_versions"] == rows


def test_a_scheduled_destruction_starts_its_delay_again(store, new_store):
    source = new_store("sqlite")
    there = source.start("--destroy-delay", "1h")
    there.create("k")
    there.change("destroy", "k")
    here = start_with_key_of(source, store, "--destroy-delay", "48h")
    began = int(time.time())
    here.restore(there.backup())
    assert here.states("k") == ["DESTROY_SCHEDULED"]
    due = here.key("k").versions[0].destroy_time.seconds
    assert began <= due - 48 * 3600 <= time.time()


def test_the_backups_master_key_must_be_on_some_line_of_the_file(store, new_store):
    source = new_store("sqlite")
    there, here = source.start(), store.start()
    there.create("k")
    (theirs,), (ours,) = source.master_keys(), store.master_keys()
    code, message = status_of(here.restore, there.backup())
    assert code == "FAILED_PRECONDITION" and master_key_id(theirs).hex() in message
    assert here.names() == []

    store.set_master_keys(ours, new_master_key(), theirs)
    assert here.restore(there.backup()) == (1, 0, 0, [])
    assert here.server.stop() == 0
    store.set_master_keys(ours)
    assert store.start().sign("k") == there.sign("k")


def test_a_key_that_was_altered_in_a_backup_is_skipped_alone(store, new_store):
    source = new_store("sqlite")
    there = source.start()
    names = ["algorithm", "dropped", "intact", "name", "public", "sealed", "state"]
    for name in names:
        there.create(name)
    there.rotate("dropped")
    there.change("disable", "state")
    (page,) = there.backup()
    keys = dict(zip(names, page.keys))
    keys["algorithm"].algorithm = "ecdsa-p256"
    del keys["dropped"].versions[0]
    keys["name"].name = "other-name"
    keys["public"].versions[0].public_key = there.public_key("intact")
    keys["sealed"].versions[0].sealed_private_key = b"\xff" * 80
    keys["state"].versions[0].state = there.api.VERSION_STATE_ENABLED

    here = start_with_key_of(source, store)
    skipped = ["algorithm", "dropped", "other-name", "public", "sealed", "state"]
    assert here.restore([page]) == (1, 0, 0, skipped)
    assert here.names() == ["intact"]


@pytest.mark.parametrize("fault", ["empty", "short store keys", "257 keys"])
def test_a_malformed_page_is_refused(new_store, fault):
    client = new_store("sqlite").start()
    client.create("k")
    (page,) = client.backup()
    if fault == "empty":
        page.Clear()
    elif fault == "short store keys":
        page.sealed_store_keys = page.sealed_store_keys[:5]
    else:
        for number in range(256):
            page.keys.append(page.keys[0])
            page.keys[-1].name = f"k{number:03}"
    assert code_of(client.restore, [page]) == "INVALID_ARGUMENT"
    assert client.names() == ["k"]
