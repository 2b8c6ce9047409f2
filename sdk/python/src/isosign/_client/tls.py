"""Follows the three files of mutual TLS as they are renewed."""

import contextlib
import errno
import logging
import os
import ssl
import threading
import time
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

from isosign._client.certificate import lifetime
from isosign._client.options import FilePath
from isosign._errors import InvalidArgument

_SECONDS_BETWEEN_READS = 0.5
_MAX_FILE_SIZE = 16 << 20

_log = logging.getLogger("isosign")


class Pems(NamedTuple):
    """The files' contents, in the order of grpc.ssl_channel_credentials."""

    ca: bytes
    key: bytes
    cert: bytes

    def __repr__(self) -> str:
        """Keeps the private key out of tracebacks that show local variables."""
        return "Pems(...)"


class TlsFiles:
    """`pems` holds the newest contents that were valid together."""

    def __init__(self, cert: FilePath, key: FilePath, ca: FilePath) -> None:
        # The program may change its working directory later.
        self._cert, self._key, self._ca = (Path(p).absolute() for p in (cert, key, ca))
        self._pipes: dict[Path, bytes] = {}
        self._lock = threading.Lock()
        self._last_warning = ""
        self._read_at = time.monotonic()
        self.pems = self._read_all()
        self._check(self.pems)

    def is_due(self) -> bool:
        return time.monotonic() - self._read_at >= _SECONDS_BETWEEN_READS

    def reload(self) -> None:
        """Reads the files again, unless another thread is doing so."""
        if not self._lock.acquire(blocking=False):
            return
        try:
            self._read_at = time.monotonic()
            pems = self._read_all()
            if pems != self.pems:
                self._check(pems)
                self.pems = pems
            self._last_warning = ""
        except InvalidArgument as error:
            if str(error) != self._last_warning:
                _log.warning("The old TLS files stay in use: %s", error)
            self._last_warning = str(error)
        finally:
            self._lock.release()

    def find_expiry(self, cert: bytes) -> str | None:
        """Says so if a certificate of ours is outside its lifetime."""
        start, end = lifetime(cert)
        if start <= datetime.now(timezone.utc) <= end:
            return None
        return f"TLS expiry: {self._cert} is valid only from {start} to {end}"

    def _read_all(self) -> Pems:
        return Pems(self._read(self._ca), self._read(self._key), self._read(self._cert))

    def _read(self, path: Path) -> bytes:
        if path in self._pipes:
            return self._pipes[path]
        try:
            with open(path, "rb") as file:
                contents = file.read(_MAX_FILE_SIZE)
                if not file.seekable():
                    self._pipes[path] = contents
        except OSError as error:
            raise InvalidArgument(f"cannot read {path}: {error.strerror}") from None
        return contents

    def _check(self, pems: Pems) -> None:
        """gRPC does not check what it is given, so the ssl module does."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            context.load_verify_locations(cadata=pems.ca.decode("ascii", "ignore"))
        except (OSError, TypeError, ValueError):
            raise InvalidArgument(
                f"{self._ca} is not a whole list of PEM certificates"
            ) from None
        try:
            with _as_file(pems.cert) as cert, _as_file(pems.key) as key:
                context.load_cert_chain(cert, key, password="")
            expiry = self.find_expiry(pems.cert)
        except (OSError, LookupError, ValueError) as error:
            # When OpenSSL has read a pipe, Python reports the pipe's errno in place
            # of the real fault, which is then most often a mismatch.
            is_masked = getattr(error, "errno", None) == errno.ESPIPE
            cause = "the key may not match the certificate" if is_masked else error
            raise InvalidArgument(
                f"{self._cert} and {self._key} are not a whole PEM certificate and its "
                f"unencrypted key: {cause}"
            ) from None
        if expiry:
            raise InvalidArgument(expiry)


@contextlib.contextmanager
def _as_file(contents: bytes) -> Iterator[str]:
    """Gives the path of a pipe, since load_cert_chain takes only paths.

    The original file may have changed since it was read, and a temporary file would
    put the private key on a disk.
    """
    reader, writer = os.pipe()
    try:
        with open(writer, "wb", buffering=0) as pipe:
            os.set_blocking(writer, False)
            if pipe.write(contents) != len(contents):
                raise ValueError(f"a file of {len(contents)} bytes is too large")
        yield f"/proc/self/fd/{reader}"
    finally:
        os.close(reader)
