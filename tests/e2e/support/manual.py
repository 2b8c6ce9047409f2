"""What the specifications of formats and proofs define for every algorithm."""

import hashlib
import queue
import secrets


def split(data, size):
    return [data[i:][:size] for i in range(0, len(data), size)]


def prefixed(fields, width):
    return b"".join(len(f).to_bytes(width, "little") + f for f in fields)


def xof(algorithm, purpose, fields, size):
    """Each field is bytes, a name or a number."""

    def encode(field):
        if isinstance(field, int):
            return field.to_bytes(8, "little")
        return field.encode() if isinstance(field, str) else field

    fields = map(encode, ["isosign-v1", algorithm, purpose, *fields])
    return hashlib.shake_256(prefixed(fields, 8)).digest(size)


def bit(data, i):
    return data[i // 8] >> i % 8 & 1


class Proof:
    """The verifier's moves. `operation` is "confirm" or "disavow"."""

    def __init__(
        self, operation, public_key, message, context, signature, challenge, nonce=None
    ):
        self.operation, self.public_key, self.context = operation, public_key, context
        self.message, self.signature, self.challenge = message, signature, challenge
        self.nonce = nonce or secrets.token_bytes(32)
        self.digest = hashlib.sha512(message).digest()

    def commitment(self, algorithm):
        fields = [self.operation, self.public_key, self.digest, self.context]
        fields += [self.signature, self.challenge, self.nonce]
        return xof(algorithm, "verifier commitment", fields, 32)

    def run(self, api, server, algorithm):
        """Moves 2 and 4, from the key that `sign` made for this algorithm."""
        claim = api.ProofClaim(
            key_name=algorithm,
            fingerprint=hashlib.sha256(self.public_key).digest(),
            message=self.message,
            context=self.context,
            signature=self.signature,
            verifier_commitment=self.commitment(algorithm),
        )
        opening = api.ProofOpening(challenge=self.challenge, nonce=self.nonce)
        moves = queue.Queue()
        move = getattr(api, f"{self.operation.title()}Request")
        call = getattr(api.SignerServiceStub(server.channel()), self.operation.title())
        replies = call(iter(moves.get, None), timeout=300)
        try:
            moves.put(move(claim=claim))
            commitment = next(replies).commitment.commitment
            moves.put(move(opening=opening))
            return commitment, next(replies).response.response
        finally:
            moves.put(None)


def sign(api, server, algorithm, message, context):
    """A new public key, which has its algorithm's name, and its signature."""
    channel = server.channel()
    signer = api.SignerServiceStub(channel)
    create = api.CreateKeyRequest(key_name=algorithm, algorithm=algorithm)
    api.KeyServiceStub(channel).CreateKey(create)
    (key,) = signer.GetPublicKey(
        api.GetPublicKeyRequest(key_name=algorithm)
    ).public_keys
    request = api.SignRequest(key_name=algorithm, message=message, context=context)
    return key.public_key, signer.Sign(request).signature
