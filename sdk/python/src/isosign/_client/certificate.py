"""Reads a certificate's lifetime, for which the ssl module has no public call."""

import base64
import re
from collections.abc import Iterator
from datetime import datetime, timezone

_BLOCK = re.compile(rb"-----BEGIN CERTIFICATE-----(.*?)-----END", re.DOTALL)
_SEQUENCE, _UTC_TIME = 0x30, 0x17


def lifetime(pem: bytes) -> tuple[datetime, datetime]:
    """Returns the validity of the first certificate, as RFC 5280 defines it.

    OpenSSL must have accepted the certificate already.
    """
    block = _BLOCK.search(pem)
    if not block:
        raise ValueError("it has no CERTIFICATE block")
    certificate = _sequences(base64.b64decode(block[1]))[0]
    # The signed part's sequences are the algorithm, the issuer and then the validity.
    validity = _sequences(_sequences(certificate)[0])[2]
    start, end = (_to_time(tag, text.decode()) for tag, text in _elements(validity))
    return start, end


def _elements(der: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields the tag and the contents of each DER element in a row."""
    while der:
        start, size = 2, der[1]
        if size >= 0x80:
            start += size - 0x80
            size = int.from_bytes(der[2:start], "big")
        end = start + size
        yield der[0], der[start:end]
        der = der[end:]


def _sequences(der: bytes) -> list[bytes]:
    return [contents for tag, contents in _elements(der) if tag == _SEQUENCE]


def _to_time(tag: int, text: str) -> datetime:
    if tag == _UTC_TIME:
        text = ("19" if text >= "50" else "20") + text
    return datetime.strptime(text, "%Y%m%d%H%M%SZ").replace(tzinfo=timezone.utc)
