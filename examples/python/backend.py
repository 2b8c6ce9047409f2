"""Signs and verifies orders through the stock generated stubs, with mutual TLS.

    backend.py --server HOST:PORT --tls-cert F --tls-key F --tls-ca F KEY

docs/guides/calling.md shows how to generate the stubs.
"""

import argparse
import json
import logging
import ssl
import sys
import threading
from pathlib import Path

import grpc
from isosign.v1 import signer_service_pb2 as pb
from isosign.v1 import signer_service_pb2_grpc as rpc

# Spreads calls over the replicas whose health is SERVING, and retries the calls that
# change nothing. gRPC waits as long as the server's grpc-retry-pushback-ms asks.
#
# When no replica is serving, a call is not sent, and ends with gRPC's own UNAVAILABLE
# after its retries. Such a replica can still explain its fault and verify with a
# supplied public key. To reach it, open a second channel without healthCheckConfig.
SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "healthCheckConfig": {"serviceName": ""},
    "methodConfig": [
        {
            "name": [{"service": "isosign.v1.SignerService"}],
            "retryPolicy": {
                "maxAttempts": 5,
                "initialBackoff": "0.1s",
                "maxBackoff": "2s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"],
            },
        }
    ],
}
CHANNEL_OPTIONS = [
    ("grpc.service_config", json.dumps(SERVICE_CONFIG)),
    # gRPC retries only a request that fits this buffer, which is 256 KiB by default.
    # The server accepts requests of up to 5 MiB.
    ("grpc.per_rpc_retry_buffer_size", 5 << 20),
    ("grpc.enable_http_proxy", 0),
]
TIMEOUT = 30  # Seconds for a call, with its retries.
CODE_NAMES = {code.value[0]: code.name for code in grpc.StatusCode}


class Connection:
    """A channel that is replaced when the TLS files change.

    Python's gRPC cannot change the credentials of an open channel. Keep one Connection
    for the life of the process, share it among threads, and use signer() for each call.
    """

    def __init__(self, server: str, cert: Path, key: Path, ca: Path) -> None:
        self._server, self._cert, self._key, self._ca = server, cert, key, ca
        self._lock = threading.Lock()
        self._pems: list[bytes] = []
        self._last_error = ""
        self._reload()

    def signer(self) -> rpc.SignerServiceStub:
        """Returns a stub that uses the newest TLS files that could be loaded."""
        with self._lock:
            try:
                self._reload()
                self._last_error = ""
            except OSError as error:
                if str(error) != self._last_error:
                    logging.warning("The old TLS files stay in use: %s", error)
                self._last_error = str(error)
            return self._stub

    def _read(self) -> list[bytes]:
        return [path.read_bytes() for path in (self._ca, self._key, self._cert)]

    def _reload(self) -> None:
        pems = self._read()
        if pems == self._pems:
            return
        # gRPC does not check the files, so the ssl module does. It refuses one that is
        # half-written, and a key that does not match the certificate.
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.load_verify_locations(self._ca)
            context.load_cert_chain(self._cert, self._key, password="")
        except ssl.SSLError as error:
            files = f"{self._cert}, {self._key} and {self._ca}"
            raise OSError(f"cannot load {files}: {error}") from error
        if pems != self._read():
            raise OSError("the TLS files changed while they were being read")
        credentials = grpc.ssl_channel_credentials(*pems)
        channel = grpc.secure_channel(self._server, credentials, CHANNEL_OPTIONS)
        # Closing the old channel here would cancel its calls. gRPC closes it once its
        # last call and stub are gone.
        self._pems, self._stub = pems, rpc.SignerServiceStub(channel)


def take_orders(connection: Connection, key: str) -> None:
    request = pb.SignRequest(key_name=key, message=b"order 1")
    signed = connection.signer().Sign(request, TIMEOUT)
    print(f"signed with version {signed.key_version} ({signed.algorithm})")

    for order in ["order 1", "order 9"]:
        request = pb.VerifyRequest(
            key_name=key, message=order.encode(), signature=signed.signature
        )
        # A wrong signature raises nothing: look at the verdict.
        valid = connection.signer().Verify(request, TIMEOUT).verdict == pb.VERDICT_VALID
        print(f"{order}: {'valid' if valid else 'invalid'}")

    # The second item names a version that does not exist, and fails alone.
    items = [
        pb.SignRequest(key_name=key, message=b"order 2"),
        pb.SignRequest(key_name=key, message=b"order 3", key_version=999),
        pb.SignRequest(key_name=key, message=b"order 4"),
    ]
    batch = connection.signer().BatchSign(pb.BatchSignRequest(requests=items), TIMEOUT)
    for i, result in enumerate(batch.results):
        if result.HasField("response"):
            print(f"item {i}: {len(result.response.signature)} bytes")
        else:
            print(f"item {i}: {CODE_NAMES[result.error.code]}: {result.error.message}")


def main() -> int:
    parser = argparse.ArgumentParser(description="Signs and verifies orders.")
    parser.add_argument("--server", default="localhost:50051")
    for flag in ["--tls-cert", "--tls-key", "--tls-ca"]:
        parser.add_argument(flag, type=Path, required=True)
    parser.add_argument("key")
    args = parser.parse_args()
    try:
        connection = Connection(args.server, args.tls_cert, args.tls_key, args.tls_ca)
        take_orders(connection, args.key)
    except OSError as error:
        print(f"backend: {error}", file=sys.stderr)
        return 2
    except grpc.RpcError as error:
        print(f"backend: {error.code().name}: {error.details()}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
