"""Signature formats and the sign of an unknown key, in Sign and Verify."""

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils
from support.rpc_client import MESSAGE, item_codes, status_of

DEFAULT, DER, P1363 = 0, 1, 2


@pytest.fixture
def client(server, connect):
    client = connect(server)
    client.create("k", "ecdsa-p256")
    return client


def as_der(pair):
    halves = (int.from_bytes(half, "big") for half in (pair[:32], pair[32:]))
    return utils.encode_dss_signature(*halves)


def test_p1363_is_always_padded_and_another_library_accepts_it(client):
    key = serialization.load_der_public_key(client.public_key("k"))
    # One signature in 128 has a half that starts with a zero byte.
    item = {"key_name": "k", "message": MESSAGE, "signature_format": P1363}
    for result in client.BatchSign(requests=1000 * [item]).results:
        pair = result.response.signature
        assert (len(pair), result.response.signature_format) == (64, P1363)
        key.verify(as_der(pair), MESSAGE, ec.ECDSA(hashes.SHA256()))


def test_a_signature_is_valid_only_in_the_format_that_is_named(client, api):
    pair = client.sign("k", signature_format=P1363)
    client.rotate("k")
    for key in [{"key_name": "k"}, {"public_key": client.public_key("k", 1)}]:
        for named, right, wrong in [
            (DEFAULT, as_der(pair), pair),
            (DER, as_der(pair), pair),
            (P1363, pair, as_der(pair)),
            (P1363, pair, pair + b"\0"),
            (P1363, pair, bytes(64)),
            (P1363, pair, b""),
        ]:
            fields = {**key, "message": MESSAGE, "signature_format": named}
            reply = client.Verify(signature=right, **fields)
            assert (reply.verdict, reply.signature_format) == (api.VERDICT_VALID, named)
            reply = client.Verify(signature=wrong, **fields)
            assert reply.verdict == api.VERDICT_INVALID


def test_a_format_that_the_algorithm_lacks_is_an_error(client):
    client.create("e", "ed25519")
    for name, named, cause in [
        ("e", DER, "for ECDSA"),
        ("e", P1363, "for ECDSA"),
        ("k", 7, "no signature format 7"),
    ]:
        fields = {"key_name": name, "message": MESSAGE, "signature_format": named}
        for call in [client.Sign, client.Verify]:
            code, message = status_of(call, **fields)
            assert code == "INVALID_ARGUMENT" and cause in message
        batch = client.BatchSign(requests=[fields, {"key_name": "k", "message": b""}])
        assert item_codes(batch) == ["INVALID_ARGUMENT", "OK"]


def test_a_verdict_says_whether_the_signature_names_an_unknown_key(client):
    for name in ["ours", "theirs"]:
        client.create(name, "sqisign-p324-ed25519")
    old = client.sign("ours")
    client.rotate("ours")
    for key, signature, message, unknown in [
        ({"key_name": "ours"}, old, MESSAGE, False),
        ({"key_name": "ours"}, old, b"other", False),
        ({"key_name": "ours"}, b"junk", MESSAGE, False),
        ({"key_name": "ours"}, client.sign("theirs"), MESSAGE, True),
        ({"key_name": "ours", "key_version": 2}, old, MESSAGE, True),
        ({"public_key": client.public_key("ours", 1)}, old, MESSAGE, False),
        ({"public_key": client.public_key("ours", 2)}, old, MESSAGE, True),
        ({"key_name": "k"}, old, MESSAGE, False),
    ]:
        reply = client.Verify(signature=signature, message=message, **key)
        assert reply.unknown_key == unknown
