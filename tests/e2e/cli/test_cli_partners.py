"""What a signer's partners need from the CLI: a JWKS, and news of a rotation."""

import base64
import hashlib
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def required_members(der):
    """The members of a JWK that RFC 7638 hashes, by way of another library."""
    key = serialization.load_der_public_key(der)
    if not hasattr(key, "public_numbers"):
        raw = serialization.Encoding.Raw, serialization.PublicFormat.Raw
        return {"kty": "OKP", "crv": "Ed25519", "x": base64url(key.public_bytes(*raw))}
    point = key.public_numbers()
    x, y = (base64url(value.to_bytes(32, "big")) for value in (point.x, point.y))
    return {"kty": "EC", "crv": "P-256", "x": x, "y": y}


@pytest.mark.parametrize(
    "algorithm, alg", [("ed25519", "EdDSA"), ("ecdsa-p256", "ES256")]
)
def test_a_jwks_has_each_enabled_version_under_its_thumbprint(cli, algorithm, alg):
    def expected(version):
        cli(f"key public k --version {version} --format der --out der")
        members = required_members(Path("der").read_bytes())
        text = json.dumps(members, sort_keys=True, separators=(",", ":"))
        kid = base64url(hashlib.sha256(text.encode()).digest())
        return {**members, "kid": kid, "alg": alg, "use": "sig"}

    cli(f"key create k --algorithm {algorithm}")
    for words in ["rotate k", "rotate k", "disable k 2"]:
        cli(f"key {words}")
    for flags, versions in [("", [3, 1]), ("--all", [3, 1]), ("--version 1", [1])]:
        cli(f"key public k --format jwks --out jwks {flags}")
        keys = [expected(version) for version in versions]
        assert json.loads(Path("jwks").read_text()) == {"keys": keys}


@pytest.mark.parametrize("algorithm", ["sqisign-p324-ed25519", "chaum-p256"])
def test_no_jose_name_is_invented(cli, algorithm):
    cli(f"key create k --algorithm {algorithm}")
    refusal = cli.fails("key public k --format jwks --out jwks")
    assert f"JOSE has no name for {algorithm}" in refusal
    assert not Path("jwks").exists()


def test_a_signature_by_a_newer_version_names_an_unknown_key(cli):
    def verdict(key, file, exits):
        report = cli.json(f"verify --public-key {key} {file} sig", exits=exits)
        return report["unknown_key"]

    cli("key create k --algorithm sqisign-p324-ed25519")
    for stale in ["one.pem", "two.pem"]:
        cli(f"key public k --all --out {stale}")
        cli("key rotate k")
    cli("sign k message --out sig")
    assert verdict("one.pem", "message", 1) and verdict("two.pem", "message", 1)
    assert "rotated" in cli("verify --public-key two.pem message sig", exits=1)

    cli("key public k --all --out all.pem")
    assert not verdict("all.pem", "message", 0) and not verdict("all.pem", "other", 1)
