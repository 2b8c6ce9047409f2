"""Public keys without a header, and the algorithm's name that goes with them."""

from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture, openssl  # noqa: F401
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from support.rpc_client import MESSAGE, item_codes, status_of

BARE_SIZES = {
    "ed25519": 32,
    "ecdsa-p256": 65,
    "isopok-p434-ed25519": 156,
    "sqisign-p324": 83,
    "sqisign-p500": 129,
    "sqisign-p664": 169,
    "sqisign-p324-ed25519": 129,
}


def signed_by_a_stranger(form):
    """Gives an algorithm's name, a bare key and a signature not made by isosign."""
    if form == "ed25519":
        key = ed25519.Ed25519PrivateKey.generate()
        bare = key.public_key().public_bytes(Encoding.Raw, PublicFormat.Raw)
        return "ed25519", bare, key.sign(MESSAGE)
    key = ec.generate_private_key(ec.SECP256R1())
    bare = key.public_key().public_bytes(Encoding.X962, PublicFormat[form])
    return "ecdsa-p256", bare, key.sign(MESSAGE, ec.ECDSA(hashes.SHA256()))


@pytest.mark.parametrize("form", ["ed25519", "UncompressedPoint", "CompressedPoint"])
def test_a_strangers_bare_key_verifies(api, server, connect, offline, form):
    algorithm, bare, signature = signed_by_a_stranger(form)
    reply = connect(server).Verify(
        public_key=bare, algorithm=algorithm, message=MESSAGE, signature=signature
    )
    assert (reply.verdict, reply.algorithm) == (api.VERDICT_VALID, algorithm)
    Path("bare").write_bytes(bare)
    Path("sig").write_bytes(signature)
    offline(f"verify --public-key bare --algorithm {algorithm} - sig", stdin=MESSAGE)


@pytest.mark.parametrize("algorithm", BARE_SIZES)
def test_every_format_verifies_offline(cli, algorithm):
    cli(f"key create k --algorithm {algorithm}")
    cli("sign k message --out sig")
    cli("key public k --out pem")
    (version,) = cli.json("key public k --format raw --out raw")["versions"]
    assert Path("raw").stat().st_size == BARE_SIZES[algorithm]
    Path("short").write_bytes(Path("sig").read_bytes()[:-1])
    for key in ["pem", "raw"]:
        verify = f"verify --public-key {key} --algorithm {algorithm}"
        verdict = cli.json(f"{verify} message sig")
        assert verdict["fingerprint"] == version["fingerprint"]
        cli(f"{verify} other sig", exits=1)
        cli(f"{verify} message short", exits=1)
    cli("verify --public-key pem message sig")
    assert "name its algorithm" in cli.fails("verify --public-key raw message sig")

    cli(f"verify k --algorithm {algorithm} message sig")
    for key in ["k", "--public-key pem"]:
        error = cli.fails(f"verify {key} --algorithm isopok-p751 message sig")
        assert f"{algorithm}, not isopok-p751" in error


def test_der_is_for_one_version_of_a_standard_key(cli):
    cli("key create k --algorithm ecdsa-p256")
    cli("sign k message --out sig")
    cli("key rotate k")
    cli("key public k --version 1 --format der --out der")
    openssl("dgst -sha256 -keyform DER -verify der -signature sig message")
    cli("verify --public-key der message sig")

    cli("key create ours --algorithm chaum-p256")
    assert "no DER form" in cli.fails("key public ours --format der --out no")
    assert "one version" in cli.fails("key public k --all --format raw --out no")
    assert "pem,der,raw" in cli.fails("key public k --format ssh --out no")
    assert not Path("no").exists()


def test_a_proof_is_checked_against_a_bare_key(cli):
    cli("key create k --algorithm chaum-p256")
    cli("sign k message --out sig")
    cli("key public k --format raw --out raw")
    cli("confirm k message sig --public-key raw --algorithm chaum-p256")
    cli("disavow k other sig --public-key raw --algorithm chaum-p256")


def test_the_server_holds_a_key_to_the_algorithm_that_is_named(api, server, connect):
    client = connect(server)
    client.create("k", "ed25519")
    signed = dict(message=MESSAGE, signature=client.sign("k"))
    encoded = client.public_key("k")
    bare = encoded[-32:]
    cases = [
        (dict(key_name="k", algorithm="ed25519"), None),
        (dict(public_key=encoded, algorithm="ed25519"), None),
        (dict(public_key=bare, algorithm="ed25519"), None),
        (dict(key_name="k", algorithm="ecdsa-p256"), "ed25519, not ecdsa-p256"),
        (dict(public_key=encoded, algorithm="ecdsa-p256"), "ed25519, not ecdsa-p256"),
        (dict(key_name="k", algorithm="ed448"), "unknown algorithm"),
        (dict(public_key=bare, algorithm="ed448"), "unknown algorithm"),
        (dict(public_key=bare), "name its algorithm"),
        (dict(public_key=bare[1:], algorithm="ed25519"), "31 bytes, not 32"),
        (dict(public_key=b"", algorithm="ed25519"), "0 bytes, not 32"),
    ]
    batch = client.BatchVerify(requests=[{**key, **signed} for key, _ in cases])
    for (key, cause), result, code in zip(cases, batch.results, item_codes(batch)):
        if cause is None:
            assert result.response.verdict == api.VERDICT_VALID
            assert client.Verify(**key, **signed) == result.response
        else:
            assert code == "INVALID_ARGUMENT" and cause in result.error.message
            alone = status_of(client.Verify, **key, **signed)
            assert alone == (code, result.error.message)
    # The two forms of the supplied key share one place in the cache.
    assert server.metric("isosign_key_loads_total", kind="supplied") == 1


def test_a_bare_key_does_not_get_around_allow_broken(start_server, connect, offline):
    bare = bytes(564)
    code, message = status_of(
        connect(start_server()).Verify,
        public_key=bare,
        algorithm="yoo-p751",
        message=MESSAGE,
    )
    assert code == "FAILED_PRECONDITION" and "--allow-broken" in message
    verify = "verify --public-key - --algorithm yoo-p751 message other"
    assert "--allow-broken" in offline.fails(verify, stdin=bare)
