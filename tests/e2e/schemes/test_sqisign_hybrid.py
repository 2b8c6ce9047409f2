"""sqisign-p324-ed25519, as a stranger checks it with the page on formats alone."""

import hashlib
import re
from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from support.manual import xof
from support.rpc_client import MESSAGE

ROOT = Path(__file__).resolve().parents[3]
NAME = "sqisign-p324-ed25519"
CONTEXT = b"orders"


def bound(public_key, message, context):
    digest = hashlib.sha512(message).digest()
    return NAME.encode() + xof(NAME, "binding", [public_key, context, digest], 64)


def parts(signature):
    """The header, the Ed25519 half and the SQIsign half."""
    return signature[:18], signature[18:82], signature[82:]


def valid_halves(cli, public_key, signature, signed):
    """Whether plain Ed25519 and plain SQIsign each accept their half for `signed`."""
    _, ed25519_half, sqisign_half = parts(signature)
    try:
        Ed25519PublicKey.from_public_bytes(public_key[14:46]).verify(
            ed25519_half, signed
        )
        ed25519_accepts = True
    except InvalidSignature:
        ed25519_accepts = False
    Path("half.pub").write_bytes(public_key[48:])
    Path("half.sig").write_bytes(sqisign_half)
    verify = "verify --algorithm sqisign-p324 --public-key half.pub - half.sig"
    code = cli.run(verify, stdin=signed).returncode
    return ed25519_accepts, {0: True, 1: False}[code]


@pytest.fixture
def client(server, connect):
    client = connect(server)
    client.create("k", NAME)
    return client


def test_the_bytes_are_as_the_manual_says(client, offline):
    key, signature = client.public_key("k"), client.sign("k", context=CONTEXT)
    assert (len(key), len(signature)) == (131, 282)
    assert key[:14].hex() == "0113" + "302a300506032b6570032100"
    assert key[46:48].hex() == "0110"
    assert parts(signature)[0] == b"\x01\x13" + hashlib.sha256(key).digest()[:16]
    signed = bound(key, MESSAGE, CONTEXT)
    assert len(signed) == 84
    assert valid_halves(offline, key, signature, signed) == (True, True)


def test_the_manuals_python_gives_the_same_string():
    page = (ROOT / "docs/specifications/formats.md").read_text("utf-8")
    (code,) = re.findall(r"^```python\n(.*?)^```", page, re.S | re.M)
    names = {}
    exec(code, names)
    inputs = bytes(range(131)), MESSAGE, CONTEXT
    assert names["bound"](*inputs) == bound(*inputs)


def test_a_half_is_no_signature_of_anything_else(client, offline):
    key, signature = client.public_key("k"), client.sign("k", context=CONTEXT)
    for other in [MESSAGE, hashlib.sha512(MESSAGE).digest(), bound(key, MESSAGE, b"")]:
        assert valid_halves(offline, key, signature, other) == (False, False)


def test_a_digest_stands_for_a_file_of_any_size(client, cli):
    large = bytes(5 << 20)
    cli("sign k - --context orders --out sig", stdin=large)
    key, signature = client.public_key("k"), Path("sig").read_bytes()
    signed = bound(key, large, CONTEXT)
    assert valid_halves(cli, key, signature, signed) == (True, True)
    cli("verify k - sig --context orders", stdin=large)
    cli("verify k - sig --context refunds", stdin=large, exits=1)


def test_it_is_invalid_with_a_half_removed_or_swapped(client):
    client.create("another", NAME)
    signature = client.sign("k")
    header, ed25519_half, sqisign_half = parts(signature)
    forgeries = [
        header + ed25519_half,
        header + sqisign_half,
        header + bytes(64) + sqisign_half,
        header + ed25519_half + bytes(200),
        header + sqisign_half + ed25519_half,
        ed25519_half + sqisign_half,
        signature + b"\0",
    ]
    for other in [
        client.sign("k", message=b"pay 99 coins"),
        client.sign("k", context=CONTEXT),
        client.sign("another"),
    ]:
        _, other_ed25519, other_sqisign = parts(other)
        forgeries.append(header + other_ed25519 + sqisign_half)
        forgeries.append(header + ed25519_half + other_sqisign)
    assert client.verifies("k", signature)
    assert [client.verifies("k", each) for each in forgeries] == [False] * 13


def test_it_is_invalid_with_half_of_the_key_swapped(api, client):
    client.create("another", NAME)
    key, other = client.public_key("k"), client.public_key("another")
    halves = client.sign("k")[18:]
    for mixed in [key[:46] + other[46:], other[:46] + key[46:]]:
        header = b"\x01\x13" + hashlib.sha256(mixed).digest()[:16]
        reply = client.Verify(
            public_key=mixed, message=MESSAGE, signature=header + halves
        )
        # Ed25519 refuses even where its key is the true one: it signed both keys.
        assert reply.verdict == api.VERDICT_INVALID and "ed25519 half" in reply.reason
