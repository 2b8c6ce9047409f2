"""The specification of SIUS is enough for a verifier, and the server obeys it."""

import secrets

import pytest
from support.manual import Proof, sign, split
from support.sius_verifier import FP2_SIZE, NAME, Verifier

# Python is too slow for all 128 rounds. These have the bits 0, 1, 1 and 0.
SAMPLE = [0, 1, 126, 127]


@pytest.mark.parametrize("operation, message", [("confirm", b"m"), ("disavow", b"")])
def test_the_servers_proofs(api, server, operation, message):
    key, signature = sign(api, server, NAME, b"m", b"context")
    challenge = b"\x02" + secrets.token_bytes(14) + b"\x40"
    proof = Proof(operation, key, message, b"context", signature, challenge)
    commitment, response = proof.run(api, server, NAME)
    verifier = Verifier(proof)
    verifier.check(commitment, response, SAMPLE)

    # Rounds 0 and 1 exchange their j(E_AMC). Only a Disavow's bit 0 cannot tell.
    elements = split(commitment, FP2_SIZE)
    elements[4], elements[9] = elements[9], elements[4]
    for i in [0, 1] if operation == "confirm" else [1]:
        with pytest.raises(ValueError, match="E_AMC"):
            verifier.check(b"".join(elements), response, [i])
