"""The page on chaum-p256 is enough for a verifier, and the server obeys it."""

import re
import secrets
from pathlib import Path

import pytest
from support.chaum_verifier import N, Verifier, decode_point
from support.manual import Proof, sign

MANUAL = Path(__file__).resolve().parents[3] / "docs/specifications/undeniable.md"
EXAMPLE = {
    name: bytes.fromhex(value)
    for name, value in re.findall(
        r"^([\w ]+?) += ([0-9a-f]+)$", MANUAL.read_text("utf-8"), re.M
    )
}


def example_proof(operation, message):
    values = [EXAMPLE[name] for name in ("signature", "challenge", "nonce")]
    return Proof(operation, EXAMPLE["public key"], message, b"context", *values)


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
    proof = example_proof(operation, message)
    assert proof.commitment("chaum-p256") == EXAMPLE[f"{operation} commitment"]
    assert Verifier(proof).accepts(*moves)
    assert not Verifier(example_proof(operation, other_message)).accepts(*moves)
    signed = Verifier(example_proof(operation, b"message"))
    assert signed.m == decode_point(EXAMPLE["M"])


@pytest.mark.parametrize("context", [b"", b"c" * 255])
@pytest.mark.parametrize("operation, message", [("confirm", b"m"), ("disavow", b"")])
def test_the_servers_proofs(api, server, operation, message, context):
    key, signature = sign(api, server, "chaum-p256", b"m", context)
    challenge = secrets.randbelow(N).to_bytes(32, "big")
    proof = Proof(operation, key, message, context, signature, challenge)
    assert Verifier(proof).accepts(*proof.run(api, server, "chaum-p256"))
