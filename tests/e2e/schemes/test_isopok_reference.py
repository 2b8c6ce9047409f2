"""The manual is enough to write a verifier of isopok, and the server obeys it."""

import base64
import importlib
import json
import os
import sys
from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "tests/reference"))
reference = importlib.import_module("isopok_verifier")
P434, P751, HYBRID = reference.P434, reference.P751, reference.HYBRID

ENTRIES = json.loads((ROOT / "docs/specifications/vectors/isopok.json").read_text("utf-8"))
VECTORS = {entry["algorithm"]: entry for entry in ENTRIES}
deep = pytest.mark.skipif("ISOSIGN_DEEP" not in os.environ, reason="needs ISOSIGN_DEEP")


def of(name, *values):
    marks = [deep] if name == P751.name else []
    return pytest.param(name, *values, marks=marks)


def unhex(entry, names):
    return [bytes.fromhex(entry[name]) for name in names.split()]


def result(name, *statement):
    try:
        reference.ALGORITHMS[name].verify(*statement)
    except reference.BadKey as cause:
        return "bad key", cause
    except reference.Invalid as cause:
        return "invalid", cause
    return "valid", None


@pytest.mark.parametrize(
    "name, case",
    [of(name, case) for name in VECTORS for case in VECTORS[name]["cases"]],
    ids=lambda value: value["name"] if isinstance(value, dict) else value,
)
def test_the_vectors(name, case):
    changed = {**VECTORS[name], **case}
    *statement, signature = unhex(changed, "public_key message context signature")
    if splice := case.get("splice"):
        head, tail = signature[:splice["offset"]], signature[splice["offset"]:]
        signature = head + bytes.fromhex(splice["insert"]) + tail[splice["remove"]:]
    verdict, cause = result(name, *statement, signature)
    assert verdict == case["result"], cause


def check_key(scheme, entropy, private_key, public_key):
    k = reference.below(2**scheme.a, scheme.xof(64, "key", entropy))
    assert private_key == k.to_bytes(reference.size_below(2**scheme.a), "little")
    e1 = scheme.read_key(public_key)
    assert scheme.curves.j(e1) == scheme.curves.start_quotient_j(2, k)


def check_signing(scheme, entropy, private_key, public_key, *signed):
    message, context, signature = signed
    digest, n = reference.digest_of(message), scheme.n
    master = scheme.xof(64, "master seed", entropy, private_key, context, digest)
    salt, _, rounds = scheme.parse(reference.signature_body(public_key, signature))
    assert salt == scheme.xof(2 * n, "salt", master)
    for i, (side, response) in enumerate(rounds):
        seed, r3 = (scheme.xof(n, purpose, master, i) for purpose in ("seed", "r3"))
        if side == reference.LEFT:
            assert response[0] == seed
        elif side == reference.BOTTOM:
            assert response[2:] == [scheme.xof(n, "r2", salt, i, seed), r3]
        else:
            assert response[1] == r3
        if i < 20:  # The other sides hide the same ψ. Each look costs a walk.
            c2, _ = scheme.commitments(None, salt, i, reference.LEFT, [seed, b""])
            e1 = scheme.read_key(public_key)
            assert c2 == next(scheme.commitments(e1, salt, i, side, response))


@pytest.mark.parametrize("name", [of(P434.name), of(P751.name)])
def test_the_signers_derivations(name):
    scheme, entry = reference.ALGORITHMS[name], VECTORS[name]
    check_key(scheme, *unhex(entry, "key_entropy private_key public_key"))
    names = "sign_entropy private_key public_key message context signature"
    check_signing(scheme, *unhex(entry, names))


def test_the_hybrids_derivations():
    entry = VECTORS[HYBRID.name]
    private_key, public_key = unhex(entry, "private_key public_key")

    def entropy(purpose, half):
        (whole,) = unhex(entry, f"{purpose}_entropy")
        return reference.xof(HYBRID.name, 64, purpose, whole, half)

    assert private_key[:32] == reference.xof("ed25519", 32, "key", entropy("key", 0))
    ed25519 = Ed25519PrivateKey.from_private_bytes(private_key[:32])
    spki = Encoding.DER, PublicFormat.SubjectPublicKeyInfo
    assert public_key[2:46] == ed25519.public_key().public_bytes(*spki)
    keys = private_key[32:], public_key[46:]
    check_key(P434, entropy("key", 1), *keys)

    bound = HYBRID.bound(public_key, *unhex(entry, "message context"))
    body = reference.signature_body(public_key, bytes.fromhex(entry["signature"]))
    assert body[:64] == ed25519.sign(bound)
    check_signing(P434, entropy("sign", 1), *keys, bound, b"", body[64:])


# The hybrid holds a whole isopok-p434 signature, so a quick run needs no other.
@pytest.mark.parametrize(
    "name", [HYBRID.name, pytest.param(P434.name, marks=deep), of(P751.name)]
)
def test_a_fresh_signature(cli, name):
    cli(f"key create k --algorithm {name}")
    cli("key public k --out k.pem")
    cli("sign k message --context shop --out signature")
    key = base64.b64decode(Path("k.pem").read_text().split("-----")[2])
    message, other, signature = (
        Path(file).read_bytes() for file in ("message", "other", "signature")
    )
    assert result(name, key, message, b"shop", signature) == ("valid", None)
    assert result(name, key, other, b"shop", signature)[0] == "invalid"
