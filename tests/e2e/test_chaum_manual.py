"""docs/undeniable.md is enough to write a verifier, and the server obeys it."""

import queue
import re
import secrets
from pathlib import Path

import pytest
from chaum_verifier import N, Verifier, decode_point

MANUAL = Path(__file__).resolve().parents[2] / "docs/undeniable.md"
EXAMPLE = {
    name: bytes.fromhex(value)
    for name, value in re.findall(
        r"^([\w ]+?) += ([0-9a-f]+)$", MANUAL.read_text("utf-8"), re.M
    )
}


def example_verifier(operation, message):
    values = [EXAMPLE[name] for name in ("signature", "challenge", "nonce")]
    return Verifier(operation, EXAMPLE["public key"], message, b"context", *values)


@pytest.mark.parametrize(
    "operation, message, other_message, points, scalars",
    [
        ("confirm", b"message", b"massage", "A B", "z"),
        ("disavow", b"massage", b"message", "C A B", "z1 z2"),
    ],
)
def test_the_example(operation, message, other_message, points, scalars):
    moves = [
        b"".join(EXAMPLE[f"{operation} {name}"] for name in names.split())
        for names in (points, scalars)
    ]
    verifier = example_verifier(operation, message)
    assert verifier.commitment == EXAMPLE[f"{operation} commitment"]
    assert verifier.accepts(*moves)
    assert not example_verifier(operation, other_message).accepts(*moves)
    assert example_verifier(operation, b"message").m == decode_point(EXAMPLE["M"])


@pytest.mark.parametrize("context", [b"", b"c" * 255])
@pytest.mark.parametrize("operation, message", [("confirm", b"m"), ("disavow", b"")])
def test_the_servers_proofs(api, server, operation, message, context):
    channel = server.channel()
    signer = api.SignerServiceStub(channel)
    create = api.CreateKeyRequest(key_name="k", algorithm="chaum-p256")
    api.KeyServiceStub(channel).CreateKey(create)
    (key,) = signer.GetPublicKey(api.GetPublicKeyRequest(key_name="k")).public_keys
    request = api.SignRequest(key_name="k", message=b"m", context=context)
    signature = signer.Sign(request).signature

    opening = api.ProofOpening(
        challenge=secrets.randbelow(N).to_bytes(32, "big"),
        nonce=secrets.token_bytes(32),
    )
    claim = dict(message=message, context=context, signature=signature)
    verifier = Verifier(
        operation,
        key.public_key,
        challenge=opening.challenge,
        nonce=opening.nonce,
        **claim,
    )
    claim.update(fingerprint=verifier.fingerprint, key_name="k")
    claim.update(verifier_commitment=verifier.commitment)

    moves = queue.Queue()
    move = getattr(api, f"{operation.title()}Request")
    replies = getattr(signer, operation.title())(iter(moves.get, None), timeout=60)
    try:
        moves.put(move(claim=api.ProofClaim(**claim)))
        commitment = next(replies).commitment.commitment
        moves.put(move(opening=opening))
        assert verifier.accepts(commitment, next(replies).response.response)
    finally:
        moves.put(None)
