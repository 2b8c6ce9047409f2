"""Opens a store or a backup, from docs/specifications/store.md alone."""

import hashlib
import os

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from support.manual import prefixed, split

# The columns of key_versions and keys that open_private_key takes.
VERSIONS = """SELECT sealed_private_key, name, version, algorithm, public_key,
    key_versions.created_us, state, destroy_us
    FROM key_versions JOIN keys USING (name)"""


def master_key_id(master_key):
    return hashlib.sha256(b"isosign-v1 master key id" + master_key).digest()[:8]


def unseal(key, sealed, *fields):
    assert sealed[0] == 1, "an unknown format"
    fields = [f if isinstance(f, bytes) else str(f).encode() for f in fields]
    return AESGCM(key).decrypt(sealed[1:13], sealed[13:], prefixed(fields, 8))


def seal_private_key(store_keys, private_key, *fields):
    """The reverse of open_private_key, under the first store key."""
    fields = [f if isinstance(f, bytes) else str(f).encode() for f in fields]
    label, nonce = prefixed([b"isosign-v1 private key", *fields], 8), os.urandom(12)
    sealed = AESGCM(store_keys[0]).encrypt(nonce, private_key, label)
    return bytes(4) + b"\1" + nonce + sealed


def open_store_keys(master_key, sealed):
    assert sealed[:8] == master_key_id(master_key), "under another master key"
    return split(unseal(master_key, sealed[8:], "isosign-v1 store keys"), 32)


def open_private_key(store_keys, sealed, *fields):
    key = store_keys[int.from_bytes(sealed[:4], "little")]
    return unseal(key, sealed[4:], "isosign-v1 private key", *fields)


def store_keys_of(store, master_key):
    ((sealed,),) = store.sql("SELECT sealed_store_keys FROM store")
    return open_store_keys(master_key, sealed)


def open_store(store, master_key):
    """Maps each name and version to its private key."""
    store_keys = store_keys_of(store, master_key)
    return {row[1:3]: open_private_key(store_keys, *row) for row in store.sql(VERSIONS)}


def open_page(page, master_key):
    """The same for a BackupPage."""
    store_keys = open_store_keys(master_key, page.sealed_store_keys)
    return {
        (key.name, number): open_private_key(
            store_keys,
            version.sealed_private_key,
            key.name,
            number,
            key.algorithm,
            version.public_key,
            version.create_time.ToMicroseconds(),
            version.state,
            version.destroy_time.ToMicroseconds(),
        )
        for key in page.keys
        for number, version in enumerate(key.versions, 1)
    }
