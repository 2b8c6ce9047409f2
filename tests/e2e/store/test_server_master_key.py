"""The master key's file, and a change of master key, on both stores."""

import pytest
from support.rpc_client import status_of
from support.sealed_format import (
    VERSIONS,
    master_key_id,
    open_private_key,
    store_keys_of,
)
from support.stores import new_master_key


def test_after_a_change_only_the_new_key_opens_the_store(store):
    client = store.start()
    assert store.master_key_file.stat().st_mode & 0o777 == 0o600
    client.create("before")
    (old,), new = store.master_keys(), new_master_key()
    signature, old_store_keys = client.sign("before"), store_keys_of(store, old)

    store.set_master_keys(new, old)
    for changed in [True, False]:
        reply = client.ChangeMasterKey()
        assert reply.master_key_id == master_key_id(new).hex()
        assert reply.changed == changed
    assert client.Backup().master_key_id == reply.master_key_id
    client.create("after")
    assert client.server.stop() == 0

    # Whoever has the old key and an old copy of the store lacks the last store key.
    *earlier, last = store_keys_of(store, new)
    assert earlier == old_store_keys and last not in earlier
    (row,) = store.sql(f"{VERSIONS} WHERE name = 'after'")
    assert open_private_key([None, last], *row)

    store.set_master_keys(old)
    assert master_key_id(new).hex() in store.refusal()
    store.set_master_keys(new)
    client = store.start()
    assert client.sign("before") == signature
    assert client.verifies("after", client.sign("after"))


def test_a_change_with_a_bad_file_is_refused_and_the_keys_work(store):
    client = store.start()
    client.create("k")
    (old,), new = store.master_keys(), new_master_key()
    before = store.snapshot()
    for text, cause in [
        (new.hex(), master_key_id(old).hex()),
        (f"{new.hex()[:-1]}\n{old.hex()}", "64 hexadecimal digits"),
        (None, "master.key"),
    ]:
        store.master_key_file.unlink()
        if text:
            store.master_key_file.write_text(text)
        code, message = status_of(client.ChangeMasterKey)
        assert code == "FAILED_PRECONDITION" and cause in message
        assert new.hex()[:32] not in message + client.server.log_path.read_text()
        assert client.verifies("k", client.sign("k"))
    assert store.snapshot() == before


def test_a_wrong_or_missing_key_stops_the_start_and_changes_nothing(store):
    client = store.start()
    client.create("k")
    signature = client.sign("k")
    assert client.server.stop() == 0
    (right,), before = store.master_keys(), store.snapshot()

    store.master_key_file.unlink()
    assert "master.key" in store.refusal()
    assert not store.master_key_file.exists()
    wrong = [new_master_key() for _ in range(16)]
    for keys, cause in [
        (wrong[:1], master_key_id(right).hex()),
        ([], "master.key"),
        ([right[1:]], "64 hexadecimal digits"),
        ([*wrong, right], "16"),
    ]:
        store.set_master_keys(*keys)
        assert cause in store.refusal()
        assert store.master_keys() == keys
    assert store.snapshot() == before

    store.set_master_keys(*wrong[1:], right)
    assert store.start().sign("k") == signature


@pytest.mark.parametrize(
    "form", ["{0}\n{1}", "\ufeff{0}\r\n{1}\r\n", "\n\n {0}  \n\t\n{1}\t\n\n"]
)
def test_the_file_is_read_as_people_save_it(new_store, form):
    store = new_store("sqlite")
    first, second = new_master_key(), new_master_key()
    text = form.format(first.hex().upper(), second.hex()).encode()
    store.master_key_file.write_bytes(text)
    client = store.start()
    assert client.Backup().master_key_id == master_key_id(first).hex()
    assert store.master_key_file.read_bytes() == text
