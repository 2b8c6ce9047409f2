"""docs/guides/keys.md is enough to open a store and a backup, and both are sealed."""

import base64

from support.chaum_verifier import GENERATOR, decode_point, times
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from support.rpc_client import MESSAGE
from support.sealed_format import open_page, open_store, store_keys_of
from support.waiting import at_once


def test_private_keys_are_sealed_as_the_manual_says_and_nowhere_clear(store, tmp_path):
    audit = tmp_path / "audit.log"
    client = store.start("--log-level", "debug", "--audit-log", audit)
    client.create("k")
    client.create("u", "chaum-p256")
    signature = client.sign("k")
    changes = [lambda: client.rotate("k"), lambda: client.change("destroy", "u")]
    at_once(lambda change: change(), changes)
    (master_key,), (page,) = store.master_keys(), client.backup()

    private_keys = open_store(store, master_key)
    assert set(private_keys) == {("k", 1), ("k", 2), ("u", 1)}
    assert open_page(page, master_key) == private_keys
    seeds = {row: key[-32:] for row, key in private_keys.items()}
    for version, expected in [(1, signature), (2, client.sign("k"))]:
        key = Ed25519PrivateKey.from_private_bytes(seeds["k", version])
        assert key.sign(MESSAGE) == expected
    generator = decode_point(bytes.fromhex(GENERATOR))
    scalar = int.from_bytes(seeds["u", 1], "big")
    assert times(scalar, generator) == decode_point(client.public_key("u", 1)[2:])

    places = {
        "store": store.files(),
        "backup": page.SerializeToString(),
        "log": client.server.log_path.read_bytes(),
        "audit log": audit.read_bytes(),
        "metrics": client.server.metrics_text().encode(),
    }
    public_key = client.public_key("k")
    assert public_key in places["store"] and public_key in places["backup"]
    for secret in [master_key, *store_keys_of(store, master_key), *seeds.values()]:
        digits = secret.hex().encode()
        for form in [secret, digits, digits.upper(), base64.b64encode(secret)[:40]]:
            assert [name for name, data in places.items() if form in data] == []


def test_sqlite_files_are_marked_and_private(server, tmp_path):
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.glob("data/*")}
    assert modes == {"keys.db": 0o600, "master.key": 0o600}
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700
    assert (tmp_path / "data/keys.db").read_bytes()[68:72] == b"isos"
