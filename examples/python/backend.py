"""Signs and verifies orders through the stock generated stubs, with mutual TLS.

    backend.py --server HOST:PORT --tls-cert F --tls-key F --tls-ca F KEY

docs/calling.md shows how to generate the stubs.
"""

import argparse
import json
import sys
from pathlib import Path

import grpc
from isosign.v1 import signer_service_pb2 as pb
from isosign.v1 import signer_service_pb2_grpc as rpc

# Spreads calls over every address of the server's name, and retries the calls that
# change nothing. gRPC waits as long as the server's grpc-retry-pushback-ms asks.
SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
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
TIMEOUT = 30  # Seconds for a call, with its retries.
CODE_NAMES = {code.value[0]: code.name for code in grpc.StatusCode}


def connect(server: str, cert: Path, key: Path, ca: Path) -> grpc.Channel:
    """Keep one channel for the life of the process."""
    credentials = grpc.ssl_channel_credentials(
        ca.read_bytes(), key.read_bytes(), cert.read_bytes()
    )
    options = [
        ("grpc.service_config", json.dumps(SERVICE_CONFIG)),
        ("grpc.enable_http_proxy", 0),
    ]
    return grpc.secure_channel(server, credentials, options)


def take_orders(signer: rpc.SignerServiceStub, key: str) -> None:
    signed = signer.Sign(pb.SignRequest(key_name=key, message=b"order 1"), TIMEOUT)
    print(f"signed with version {signed.key_version} ({signed.algorithm})")

    for order in ["order 1", "order 9"]:
        request = pb.VerifyRequest(
            key_name=key, message=order.encode(), signature=signed.signature
        )
        # A wrong signature raises nothing: look at the verdict.
        valid = signer.Verify(request, TIMEOUT).verdict == pb.VERDICT_VALID
        print(f"{order}: {'valid' if valid else 'invalid'}")

    # The second item names a version that does not exist, and fails alone.
    items = [
        pb.SignRequest(key_name=key, message=b"order 2"),
        pb.SignRequest(key_name=key, message=b"order 3", key_version=999),
        pb.SignRequest(key_name=key, message=b"order 4"),
    ]
    batch = signer.BatchSign(pb.BatchSignRequest(requests=items), TIMEOUT)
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
        with connect(args.server, args.tls_cert, args.tls_key, args.tls_ca) as channel:
            take_orders(rpc.SignerServiceStub(channel), args.key)
    except OSError as error:
        print(f"backend: {error}", file=sys.stderr)
        return 2
    except grpc.RpcError as error:
        print(f"backend: {error.code().name}: {error.details()}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
