"""A second verifier of isopok: slow, plain, and written from the manual alone.

It follows docs/specifications/isopok.md and docs/specifications/formats.md, and
shares nothing with the C++.
"""

import functools
import hashlib
import io
import itertools
import math
from collections.abc import Iterator

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from curves import Curves, Fp2

LEFT, BOTTOM, RIGHT = range(3)
SIGNATURE_HEADER_SIZE = 18


class BadKey(Exception):
    """The public key is refused, so there is no verdict."""


class Invalid(Exception):
    """The signature fails the check that the message names."""


def require(holds: bool, failure: Exception) -> None:
    if not holds:
        raise failure


def xof(algorithm: str, size: int, purpose: str, *fields: bytes | int) -> bytes:
    shake = hashlib.shake_256()
    for field in (b"isosign-v1", algorithm.encode(), purpose.encode(), *fields):
        data = field.to_bytes(8, "little") if isinstance(field, int) else field
        shake.update(len(data).to_bytes(8, "little") + data)
    return shake.digest(size)


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def below(bound: int, data: bytes) -> int:
    return number(data) * bound >> 512


def size_below(bound: int) -> int:
    return ((bound - 1).bit_length() + 7) // 8


def digest_of(message: bytes) -> bytes:
    return hashlib.sha512(message).digest()


def key_body(identifier: int, key: bytes, size: int) -> bytes:
    require(key[:2] == bytes([1, identifier]), BadKey("header"))
    require(len(key) == 2 + size, BadKey("length"))
    return key[2:]


def signature_body(key: bytes, signature: bytes) -> bytes:
    header = key[:2] + hashlib.sha256(key).digest()[:16]
    require(signature.startswith(header), Invalid("header"))
    return signature[SIGNATURE_HEADER_SIZE:]


class Isopok:
    """One set of parameters."""

    def __init__(self, name: str, identifier: int, a: int, b: int, bits: int) -> None:
        self.name = name
        self.identifier = identifier
        self.a, self.b = a, b
        self.p: int = 2**a * 3**b - 1
        self.n = bits // 8
        self.rounds = math.ceil(bits / math.log2(3 / 2))
        self.subgroups: dict[int, int] = {2: 3 * 2 ** (a - 1), 3: 4 * 3 ** (b - 1)}
        self.fp_size = size_below(self.p)
        index_size = {ell: size_below(count) for ell, count in self.subgroups.items()}
        self.layout = {
            LEFT: [self.n, 2 * self.n],
            BOTTOM: [2 * self.fp_size, index_size[2], self.n, self.n],
            RIGHT: [index_size[3], self.n, 2 * self.n],
        }

    @functools.cached_property
    def curves(self) -> Curves:
        return Curves(self.a, self.b)

    def xof(self, size: int, purpose: str, *fields: bytes | int) -> bytes:
        return xof(self.name, size, purpose, *fields)

    def sides(self, h: bytes) -> list[int]:
        blocks = (self.xof(256, "sides", h, count) for count in itertools.count())
        trits = (byte % 3 for block in blocks for byte in block if byte != 255)
        return list(itertools.islice(trits, self.rounds))

    def parse(self, body: bytes) -> tuple[bytes, bytes, list[tuple[int, list[bytes]]]]:
        """The salt, h, and each round's side with the fields of its response."""
        reader = io.BytesIO(body)
        salt, h = reader.read(2 * self.n), reader.read(2 * self.n)
        sides = self.sides(h)
        size = 4 * self.n + sum(sum(self.layout[side]) for side in sides)
        require(len(body) == size, Invalid("length"))
        return salt, h, [(s, list(map(reader.read, self.layout[s]))) for s in sides]

    def read_curve(self, data: bytes, failure: type[Exception]) -> Fp2:
        reader = io.BytesIO(data)
        curve = number(reader.read(self.fp_size)), number(reader.read())
        require(max(curve) < self.p, failure("coefficient out of range"))
        require(self.curves.is_smooth(curve), failure("singular curve"))
        return curve

    def read_key(self, key: bytes) -> Fp2:
        e1 = self.read_curve(key_body(self.identifier, key, 2 * self.fp_size), BadKey)
        require(self.curves.is_supersingular(e1), BadKey("ordinary curve"))
        require(self.curves.is_canonical(e1), BadKey("model not canonical"))
        return e1

    def quotient_j(self, curve: Fp2, ell: int, index: bytes) -> Fp2:
        require(number(index) < self.subgroups[ell], Invalid("index out of range"))
        return self.curves.quotient_j(curve, ell, number(index))

    def commit(self, purpose: str, salt: bytes, i: int, r: bytes, j: Fp2) -> bytes:
        encoded = b"".join(part.to_bytes(self.fp_size, "little") for part in j)
        return self.xof(2 * self.n, purpose, salt, i, r, encoded)

    def commitments(
        self, e1: Fp2, salt: bytes, i: int, side: int, response: list[bytes]
    ) -> Iterator[bytes]:
        """C2 and then C3 of round i."""
        if side == LEFT:
            seed, c3 = response
            r2 = self.xof(self.n, "r2", salt, i, seed)
            kernel = below(self.subgroups[3], self.xof(64, "kernel", salt, i, seed))
            j2 = self.curves.start_quotient_j(3, kernel)
            yield self.commit("C2", salt, i, r2, j2)
            yield c3
        elif side == BOTTOM:
            coefficient, index, r2, r3 = response
            e2 = self.read_curve(coefficient, Invalid)
            require(self.curves.has_basis(e2, 2), Invalid("no basis"))
            require(self.curves.is_canonical(e2), Invalid("model not canonical"))
            yield self.commit("C2", salt, i, r2, self.curves.j(e2))
            yield self.commit("C3", salt, i, r3, self.quotient_j(e2, 2, index))
        else:
            index, r3, c2 = response
            yield c2
            yield self.commit("C3", salt, i, r3, self.quotient_j(e1, 3, index))

    def verify(
        self, key: bytes, message: bytes, context: bytes, signature: bytes
    ) -> None:
        """Returns if the signature is valid, and raises BadKey or Invalid if not."""
        e1 = self.read_key(key)
        salt, h, rounds = self.parse(signature_body(key, signature))
        fields = [key, context, digest_of(message), salt]
        for i, (side, response) in enumerate(rounds):
            fields += self.commitments(e1, salt, i, side, response)
        require(self.xof(2 * self.n, "challenge", *fields) == h, Invalid("challenge"))


P434 = Isopok("isopok-p434", 13, 216, 137, 128)
P751 = Isopok("isopok-p751", 14, 372, 239, 192)


class Hybrid:
    """Ed25519 and isopok-p434, over one string that binds both keys."""

    name = "isopok-p434-ed25519"
    identifier = 15
    # Ed25519's SubjectPublicKeyInfo up to its 32 bytes of key (RFC 8410).
    spki_prefix = bytes.fromhex("302a300506032b6570032100")

    def read_key(self, key: bytes) -> tuple[Ed25519PublicKey, bytes]:
        body = key_body(self.identifier, key, 44 + 112)
        require(body.startswith(self.spki_prefix), BadKey("not an Ed25519 key"))
        P434.read_key(body[44:])
        return Ed25519PublicKey.from_public_bytes(body[12:44]), body[44:]

    def bound(self, key: bytes, message: bytes, context: bytes) -> bytes:
        binding = xof(self.name, 64, "binding", key, context, digest_of(message))
        return self.name.encode() + binding

    def verify(
        self, key: bytes, message: bytes, context: bytes, signature: bytes
    ) -> None:
        """As Isopok.verify."""
        ed25519_key, isopok_key = self.read_key(key)
        body = signature_body(key, signature)
        bound = self.bound(key, message, context)
        try:
            ed25519_key.verify(body[:64], bound)
        except InvalidSignature as error:
            raise Invalid("Ed25519 half") from error
        P434.verify(isopok_key, bound, b"", body[64:])


HYBRID = Hybrid()
ALGORITHMS: dict[str, Isopok | Hybrid] = {
    P434.name: P434,
    P751.name: P751,
    HYBRID.name: HYBRID,
}
