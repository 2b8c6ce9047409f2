"""A yoo-p751 key and signature are laid out as docs/specifications/formats.md says.

J covers all 256 rounds, which are too many for Python, so it is not computed.
"""

import hashlib
import io

from support.manual import bit, sign
from support.manual_curves import Prime, lift

PRIME = Prime(372, 239)


def test_the_layout(api, server):
    key, signature = sign(api, server, "yoo-p751", b"m", b"context")
    assert key[:2] == b"\1\1"
    PRIME.require_basis(2, PRIME.decode(key[2:], 3))

    read = io.BytesIO(signature).read
    assert read(18) == b"\1\1" + hashlib.sha256(key).digest()[:16]
    challenge, order = read(32), read(32)
    responses = [], []
    for i in range(256):
        side = bit(challenge, i) ^ bit(order, i)
        responses[side].append(read(376 if side else 47))
        assert len(read(32)) == 32
    assert read() == b""

    assert all(int.from_bytes(r, "little") < PRIME.order[2] for r in responses[0])
    bottoms = [PRIME.decode(response, 2) for response in responses[1]]
    for e1, kernel in bottoms[0], bottoms[-1]:
        assert PRIME.base(3, lift(kernel), e1)
