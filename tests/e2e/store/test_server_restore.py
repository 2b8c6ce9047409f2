"""A restore puts nothing back in use, and takes no key that does not work."""

import pytest
from support.audit_log import AuditLog
from support.rpc_client import code_of, status_of
from support.sealed_format import VERSIONS, open_store, seal_private_key, store_keys_of
from support.waiting import at_once, wait_for

# Each maps to whether the store can still tell the version's state.
DAMAGE = {
    "UPDATE key_versions SET created_us = created_us + 1": True,
    "UPDATE key_versions SET sealed_private_key = public_key": True,
    "UPDATE key_versions SET state = 1": True,
    "UPDATE key_versions SET state = 9, sealed_private_key = public_key": False,
    "DELETE FROM key_versions": False,
}
STATES = ["ENABLED", "DISABLED", "DESTROYED"]


def test_a_damaged_version_comes_back_in_its_last_state_or_disabled(store):
    client = store.start("--destroy-delay", "1ms")
    names = {f"k{i}-{s}": (sql, s) for i, sql in enumerate(DAMAGE) for s in STATES}
    for name in names:
        client.create(name)
    pages = client.backup()
    verbs = {"ENABLED": "enable", "DISABLED": "disable", "DESTROYED": "destroy"}
    at_once(lambda name: client.change(verbs[names[name][1]], name), list(names))
    wait_for(lambda: all(client.states(n) == [s] for n, (_, s) in names.items()))
    assert client.server.stop() == 0
    for name, (statement, _) in names.items():
        store.sql(f"{statement} WHERE name = ?", name)

    client = store.start()
    warnings = " ".join(client.Restore(page=pages[0]).warnings)
    for name, (statement, state) in names.items():
        expected = state if DAMAGE[statement] else "DISABLED"
        assert client.states(name) == [expected], (name, statement)
        assert (f"key {name}:" in warnings) == (expected != "ENABLED")
        assert (code_of(client.sign, name) == "OK") == (expected == "ENABLED")
    private_keys = open_store(store, *store.master_keys())
    assert private_keys["k0-DESTROYED", 1] == b"" != private_keys["k0-DISABLED", 1]


def test_a_stricter_state_in_the_backup_is_reported(store, new_store, tmp_path):
    source, audit = new_store("sqlite"), AuditLog(tmp_path)
    there = source.start("--destroy-delay", "1ms")
    store.set_master_keys(*source.master_keys())
    here = store.start(*audit.flags)
    for name in ["destroyed", "disabled", "same"]:
        there.create(name)
    here.restore(there.backup())
    assert here.sign("destroyed") and audit.news()
    there.change("disable", "disabled")
    there.change("destroy", "destroyed")
    there.create("new")
    wait_for(lambda: there.states("destroyed") == ["DESTROYED"])

    reply = here.Restore(page=there.backup()[0])
    assert [(line.get("key"), line["outcome"]) for line in audit.news()] == [
        (None, "STARTED"),
        ("destroyed", "STARTED"),
        ("new", "STARTED"),
        ("new", "OK"),
        ("destroyed", "OK"),
        (None, "OK"),
    ]
    destroyed, disabled = reply.warnings
    assert "destroyed in the backup" in destroyed and "now disabled" in destroyed
    assert "disabled in the backup" in disabled and "stays enabled" in disabled
    assert code_of(here.sign, "destroyed") == "FAILED_PRECONDITION"
    assert here.sign("disabled")


@pytest.mark.parametrize(
    "algorithm",
    [
        "ed25519",
        "chaum-p256",
        "isopok-p434-ed25519",
        "sqisign-p324",
        "sqisign-p324-ed25519",
    ],
)
def test_a_row_with_anothers_public_key_neither_signs_nor_is_restored(
    new_store, algorithm
):
    source = new_store("sqlite")
    client = source.start()
    for name in ["lender", "borrower"]:
        client.create(name, algorithm)
    borrowed = client.public_key("lender")
    assert client.server.stop() == 0
    (master_key,) = source.master_keys()
    (row,) = source.sql(f"{VERSIONS} WHERE name = 'borrower'")
    keys = open_store(source, master_key)
    # A hybrid keeps the lender's Ed25519 half, so that only the other is wrong.
    kept = 32 if algorithm.endswith("-ed25519") else 0
    private_key = keys["lender", 1][:kept] + keys["borrower", 1][kept:]
    fields = [*row[1:4], borrowed, *row[5:]]
    sealed = seal_private_key(store_keys_of(source, master_key), private_key, *fields)
    update = "UPDATE key_versions SET public_key = ?, sealed_private_key = ?"
    source.sql(f"{update} WHERE name = 'borrower'", borrowed, sealed)

    client = source.start()
    assert client.sign("lender")
    assert status_of(client.sign, "borrower")[0] in ("DATA_LOSS", "INTERNAL")
    target = new_store("sqlite")
    target.set_master_keys(master_key)
    reply = target.start().Restore(page=client.backup()[0])
    (skipped,) = reply.skipped
    assert (reply.keys_added, skipped.name) == (1, "borrower")
    assert "does not work" in skipped.reason
