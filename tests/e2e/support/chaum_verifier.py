"""A verifier of chaum-p256, from docs/specifications/undeniable.md and RFC 9380 alone.

It shares no code with the C++: affine arithmetic on Python's integers, with None
for the identity.
"""

import hashlib

from support.manual import prefixed, split

P = 2**256 - 2**224 + 2**192 + 2**96 - 1
N = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
B = 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B
GENERATOR = "036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
DST = b"isosign-v1-chaum-p256-P256_XMD:SHA-256_SSWU_RO_"


def add(p, q):
    if p is None or q is None:
        return p or q
    (x1, y1), (x2, y2) = p, q
    if x1 != x2:
        slope = (y2 - y1) * pow(x2 - x1, -1, P)
    elif y1 == y2:
        slope = (3 * x1 * x1 - 3) * pow(2 * y1, -1, P)
    else:
        return None
    x = (slope * slope - x1 - x2) % P
    return x, (slope * (x1 - x) - y1) % P


def times(k, point):
    total = None
    for bit in bin(k % N)[2:]:
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def lift(x, parity):
    square = (x**3 - 3 * x + B) % P
    y = pow(square, (P + 1) // 4, P)
    if y * y % P != square:
        return None
    return x, y if y % 2 == parity else P - y


def decode_point(data):
    x = int.from_bytes(data[1:], "big")
    if len(data) != 33 or data[0] not in (2, 3) or x >= P or not lift(x, 0):
        raise ValueError("not a point")
    return lift(x, data[0] - 2)


def decode_scalar(data):
    if len(data) != 32 or int.from_bytes(data, "big") >= N:
        raise ValueError("not a scalar")
    return int.from_bytes(data, "big")


def map_to_curve(u):
    z = P - 10
    t = (z * z * u**4 + z * u * u) % P
    x = B * pow(3, -1, P) * (1 + pow(t, -1, P)) if t else B * pow(30, -1, P)
    return lift(x % P, u % 2) or lift(z * u * u * x % P, u % 2)


def hash_to_curve(message):
    def sha256(data):
        return hashlib.sha256(data + dst_prime).digest()

    dst_prime = DST + bytes([len(DST)])
    first = sha256(bytes(64) + message + bytes([0, 96, 0]))
    blocks = [sha256(first + b"\1")]
    for i in (2, 3):
        blocks.append(sha256(bytes([a ^ b for a, b in zip(first, blocks[-1])] + [i])))
    halves = split(b"".join(blocks), 48)
    return add(*(map_to_curve(int.from_bytes(u, "big") % P) for u in halves))


class Verifier:
    """Checks the signer's moves in one manual.Proof."""

    def __init__(self, proof):
        if proof.public_key[:2] != b"\1\2":
            raise ValueError("not a chaum-p256 key")
        self.operation = proof.operation
        self.y = decode_point(proof.public_key[2:])
        self.s = decode_point(proof.signature)
        self.c = decode_scalar(proof.challenge)
        fields = [proof.public_key, proof.context, proof.digest]
        self.m = hash_to_curve(prefixed(fields, 1))

    def accepts(self, commitment, response):
        try:
            points = [decode_point(part) for part in split(commitment, 33)]
            scalars = [decode_scalar(part) for part in split(response, 32)]
            return getattr(self, "_" + self.operation)(points, scalars)
        except ValueError:
            return False

    def _confirm(self, points, scalars):
        (a, b), (z,) = points, scalars
        g = decode_point(bytes.fromhex(GENERATOR))
        return all(
            times(z, base) == add(nonce, times(self.c, image))
            for base, nonce, image in [(g, a, self.y), (self.m, b, self.s)]
        )

    def _disavow(self, points, scalars):
        (difference, a, b), (z1, z2) = points, scalars
        g = decode_point(bytes.fromhex(GENERATOR))
        shifted = add(b, times(self.c, difference))
        return all(
            add(times(z1, base), times(-z2, image)) == expected
            for base, image, expected in [(g, self.y, a), (self.m, self.s, shifted)]
        )
