"""The life of a SQIsign key on the server, and load on one."""

from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401
from support.load_support import create_keys, run_load
from support.rpc_client import MESSAGE, status_of

SIGNATURE_SIZES = {
    "sqisign-p324": 200,
    "sqisign-p500": 306,
    "sqisign-p664": 406,
    "sqisign-p324-ed25519": 282,
}


def check_versions(client, name, signatures):
    """Each old signature finds its version by the key's name, and each still signs."""
    for version, signature in enumerate(signatures, 1):
        assert len(signature) == SIGNATURE_SIZES[name]
        reply = client.Verify(key_name=name, message=MESSAGE, signature=signature)
        assert (reply.verdict, reply.key_version) == (client.api.VERDICT_VALID, version)
        assert not client.verifies(name, signature, message=b"pay 99 coins")
        assert not client.verifies(name, signature, version % len(signatures) + 1)
        assert client.verifies(name, client.sign(name, version), version)


def test_keys_survive_rotation_restart_and_restore(store, new_store):
    client = store.start()
    signatures = {}
    for name in SIGNATURE_SIZES:
        client.create(name, name)
        signatures[name] = [client.sign(name)]
        client.rotate(name)
        signatures[name].append(client.sign(name))
        check_versions(client, name, signatures[name])
    backup = client.backup()
    client.server.kill()

    other = new_store("sqlite")
    other.set_master_keys(*store.master_keys())
    restored = other.start()
    assert restored.restore(backup) == (len(signatures), 0, 0, [])
    for client in [store.start(), restored]:
        for name in signatures:
            check_versions(client, name, signatures[name])


@pytest.mark.parametrize("algorithm", SIGNATURE_SIZES)
def test_an_old_signature_verifies_offline_until_its_version_is_left_out(
    cli, algorithm
):
    cli(f"key create k --algorithm {algorithm}")
    cli("sign k message --out sig")
    cli("key rotate k")
    cli("key public k --all --out all.pem")
    assert Path("all.pem").read_text().count("BEGIN ISOSIGN PUBLIC KEY") == 2
    assert cli.json("verify --public-key all.pem message sig")["key_version"] == 1

    cli("key disable k 1")
    assert "disabled" in cli.fails("verify k message sig")
    cli("key public k --all --out all.pem")
    cli("verify --public-key all.pem message sig", exits=1)


def test_sqisign_alone_takes_a_message_and_nothing_else(server, connect):
    client = connect(server)
    client.create("k", "sqisign-p324")
    for message in [b"", bytes(4 << 20)]:
        assert client.verifies("k", client.sign("k", message=message), message=message)
    for fields, cause in [
        (dict(message=bytes((4 << 20) + 1)), "4 MiB"),
        (dict(message=MESSAGE, context=b"shop"), "context"),
        (dict(digest={"sha512": bytes(64)}), "digest"),
    ]:
        code, text = status_of(client.Sign, key_name="k", **fields)
        assert code == "INVALID_ARGUMENT" and cause in text


@pytest.mark.parametrize("algorithm", ["sqisign-p324", "sqisign-p324-ed25519"])
def test_the_harness_drives_sign_and_verify(api, bin_dir, server, algorithm):
    create_keys(api, server, k=algorithm)
    flags = "--key k --op sign,verify --rate 40 --duration 500ms --warmup 0"
    run = run_load(bin_dir, server.address, f"{flags} --check-time 1m")
    assert run.code == 0, run.text
    assert run.report["checked"] == dict(
        signatures=10, proofs=0, verdicts=10, verdicts_meant_to_fail=1
    )
