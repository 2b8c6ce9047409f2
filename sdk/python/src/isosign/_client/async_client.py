"""The client for asyncio. Client takes its methods and their docstrings from here."""

import copy
import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from isosign._client import keys, signatures
from isosign._client.asyncio_transport import AsyncioTransport
from isosign._client.batch import BATCH_SIGN, BATCH_VERIFY, Batch
from isosign._client.caller import HEALTH_CHECK, SIGNER, Caller
from isosign._client.connection import Connection
from isosign._client.options import FilePath, Options, options_from_environment
from isosign._client.proofs import ProofRequest
from isosign._client.tokens import TokenIssuer
from isosign._client.transport import Transport
from isosign._descriptions import Key, ServerAlgorithm
from isosign._inputs import BytesLike, Message, SignatureFormat, SuppliedKey
from isosign._public_key import PublicKey
from isosign._results import ProofResult, Result, Signed, Verified
from isosign._stubs import health_pb2
from isosign._stubs import signer_service_pb2 as pb

_MAX_TRACE_ID_SIZE = 128

Self = TypeVar("Self", bound="AsyncClient")


class AsyncClient:
    """A client of isosignd for asyncio. Make one, and share it among tasks.

    It takes the options of Client, and has the same methods as coroutines. It
    belongs to the event loop of its first call. Cancelling a task cancels its call.
    """

    _transport: ClassVar[Transport] = AsyncioTransport()

    def __init__(
        self,
        address: str,
        *,
        tls_cert: FilePath | None = None,
        tls_key: FilePath | None = None,
        tls_ca: FilePath | None = None,
        tls_server_name: str | None = None,
        timeout: float = 120,
        retry_for: float = 15,
        connect_timeout: float = 3,
    ) -> None:
        options = Options(
            address=address,
            tls_cert=tls_cert,
            tls_key=tls_key,
            tls_ca=tls_ca,
            tls_server_name=tls_server_name,
            timeout=timeout,
            retry_for=retry_for,
            connect_timeout=connect_timeout,
        )
        self._caller = Caller(Connection(options, self._transport))
        self._tokens = TokenIssuer()

    @classmethod
    def from_env(cls: type[Self], **options: Any) -> Self:
        """Makes a client from the CLI's variables, as Client.from_env does."""
        return cls(**{**options_from_environment(), **options})

    def with_trace(
        self: Self, *, traceparent: str | None = None, request_id: str | None = None
    ) -> Self:
        """Returns a view of this client, as Client.with_trace does."""
        metadata = dict(self._caller.metadata)
        for name, value in [("traceparent", traceparent), ("x-request-id", request_id)]:
            if value is None:
                continue
            # The value often comes from someone else's request, and gRPC would fail
            # the call over one that is too long or is not printable ASCII.
            metadata[name] = re.sub(r"[^ -~]", "?", value[:_MAX_TRACE_ID_SIZE])
        view = copy.copy(self)
        view._caller = dataclasses.replace(
            self._caller, metadata=tuple(metadata.items())
        )
        return view

    async def close(self) -> None:
        """Refuses new calls, and disconnects once those in flight have ended."""
        await self._caller.connection.close()

    async def __aenter__(self: Self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def sign(
        self,
        key_name: str,
        message: Message,
        context: BytesLike = b"",
        *,
        key_version: int | None = None,
        signature_format: SignatureFormat | None = None,
        timeout: float | None = None,
    ) -> Signed:
        """Has the server sign a message of at most 4 MiB, or a Digest.

        `context` is up to 255 bytes that name the signature's purpose, if the
        algorithm takes them. The current version signs unless `key_version` is set.
        `signature_format` is for ECDSA only: "der", which is the default, or "p1363".
        """
        request = signatures.sign_request(
            key_name, message, context, key_version, signature_format
        )
        reply = await self._caller.call(
            SIGNER + "Sign", request, pb.SignResponse, self._caller.retries(timeout)
        )
        return signatures.read_signature(request, reply)

    async def verify(
        self,
        key: str | SuppliedKey,
        message: Message,
        signature: BytesLike,
        context: BytesLike = b"",
        *,
        key_version: int | None = None,
        algorithm: str | None = None,
        signature_format: SignatureFormat | None = None,
        timeout: float | None = None,
    ) -> Verified:
        """Has the server verify a signature, and raises InvalidSignature if it fails.

        This trusts the server's word, which PublicKey.verify does not need. `key` is
        the name of a key that the server holds, or a SuppliedKey. Any version may
        verify unless `key_version` is set. With `algorithm`, the key must be of that
        algorithm.
        """
        request = signatures.verify_request(
            key, message, signature, context, key_version, algorithm, signature_format
        )
        reply = await self._caller.call(
            SIGNER + "Verify", request, pb.VerifyResponse, self._caller.retries(timeout)
        )
        return signatures.read_verdict(request, reply)

    async def sign_many(
        self,
        key_name: str,
        messages: Iterable[Message],
        context: BytesLike = b"",
        *,
        key_version: int | None = None,
        signature_format: SignatureFormat | None = None,
        timeout: float | None = None,
    ) -> Sequence[Result[Signed]]:
        """Returns the result of `sign` for each message, in order, with few RPCs.

        A failure is in the results of the items that it affects, and is not raised.
        The deadline starts afresh whenever some item gets its result.
        """
        requests = [
            signatures.sign_request(
                key_name, message, context, key_version, signature_format
            )
            for message in messages
        ]
        return await Batch(self._caller, BATCH_SIGN, requests, timeout).run()

    async def verify_many(
        self,
        key: str | SuppliedKey,
        pairs: Iterable[tuple[Message, BytesLike]],
        context: BytesLike = b"",
        *,
        key_version: int | None = None,
        algorithm: str | None = None,
        signature_format: SignatureFormat | None = None,
        timeout: float | None = None,
    ) -> Sequence[Result[Verified]]:
        """Returns the result of `verify` for each pair of a message and a signature.

        A result is true only if its signature is valid. Failures and the deadline
        are as in sign_many.
        """
        options = context, key_version, algorithm, signature_format
        requests = [
            signatures.verify_request(key, message, signature, *options)
            for message, signature in pairs
        ]
        return await Batch(self._caller, BATCH_VERIFY, requests, timeout).run()

    async def sign_jwt(
        self,
        key_name: str,
        claims: Mapping[str, object],
        *,
        headers: Mapping[str, object] | None = None,
        timeout: float | None = None,
    ) -> str:
        """Returns a JSON Web Token that the key's current version has signed.

        Its header has `alg`, `typ`, any `headers`, and as `kid` the RFC 7638
        thumbprint of that version. The claims are as given, so add `exp` yourself.
        Raises Unsupported if JOSE has no name for the key's algorithm.
        """
        return await self._tokens.issue(
            self._caller, key_name, claims, headers or {}, timeout
        )

    async def public_key(
        self,
        key_name: str,
        *,
        key_version: int | None = None,
        allow_broken: bool = False,
        timeout: float | None = None,
    ) -> PublicKey:
        """Fetches one version of a key, or all those in use, newest first.

        Disabled and destroyed versions are left out, so a disavowal under the result
        does not cover them. get_key shows whether there are any.
        """
        request = pb.GetPublicKeyRequest(
            key_name=key_name, key_version=key_version, all_versions=not key_version
        )
        return await keys.fetch_public_key(
            self._caller, request, timeout, allow_broken=allow_broken
        )

    async def confirm(
        self,
        key_name: str,
        trusted_key: PublicKey,
        message: Message,
        signature: BytesLike,
        context: BytesLike = b"",
        *,
        timeout: float | None = None,
    ) -> ProofResult:
        """Asks the signer to prove that an undeniable signature is its own.

        The proof is checked here, and the result is true only if it holds under some
        version of `trusted_key`. A false result does not show a forgery: ask for a
        disavowal. An exception means that there is no result. The deadline applies
        to each version.
        """
        return await ProofRequest(
            self._caller, "confirm", key_name, trusted_key, message, signature, context
        ).run(timeout)

    async def disavow(
        self,
        key_name: str,
        trusted_key: PublicKey,
        message: Message,
        signature: BytesLike,
        context: BytesLike = b"",
        *,
        timeout: float | None = None,
    ) -> ProofResult:
        """Asks the signer to prove that an undeniable signature is not its own.

        This is like `confirm`, but the claim must hold under every version. Get
        `trusted_key` ahead of time, by a route that you trust: a signer that supplies
        the key with the proof can disavow anything.
        """
        return await ProofRequest(
            self._caller, "disavow", key_name, trusted_key, message, signature, context
        ).run(timeout)

    async def create_key(
        self,
        key_name: str,
        algorithm: str | None = None,
        *,
        timeout: float | None = None,
    ) -> Key:
        """Makes a key, by default with the server's default algorithm.

        A retry that finds the key made raises AlreadyExists, and says so.
        """
        return await keys.call_key_service(
            self._caller, "CreateKey", timeout, key_name=key_name, algorithm=algorithm
        )

    async def get_key(self, key_name: str, *, timeout: float | None = None) -> Key:
        """Describes a key and its versions."""
        return await keys.call_key_service(
            self._caller, "GetKey", timeout, key_name=key_name
        )

    async def list_keys(self, *, timeout: float | None = None) -> list[Key]:
        """Describes the keys that the caller may see. Each page has the deadline."""
        return await keys.list_keys(self._caller, timeout)

    async def rotate_key(
        self,
        key_name: str,
        *,
        expected_version: int | None = None,
        timeout: float | None = None,
    ) -> Key:
        """Adds a version, which becomes the current one.

        With `expected_version`, it raises Aborted unless that is still current.
        Without it, a call that may have taken effect is never retried.
        """
        return await keys.call_key_service(
            self._caller,
            "RotateKey",
            timeout,
            repeatable=bool(expected_version),
            key_name=key_name,
            expected_version=expected_version,
        )

    async def disable_version(
        self, key_name: str, key_version: int, *, timeout: float | None = None
    ) -> Key:
        """Takes a version out of use."""
        return await self._change("DisableKeyVersion", key_name, key_version, timeout)

    async def enable_version(
        self, key_name: str, key_version: int, *, timeout: float | None = None
    ) -> Key:
        """Puts a disabled version back in use."""
        return await self._change("EnableKeyVersion", key_name, key_version, timeout)

    async def destroy_version(
        self, key_name: str, key_version: int, *, timeout: float | None = None
    ) -> Key:
        """Takes a version out of use now, and destroys it after the server's delay."""
        return await self._change("DestroyKeyVersion", key_name, key_version, timeout)

    async def cancel_destruction(
        self, key_name: str, key_version: int, *, timeout: float | None = None
    ) -> Key:
        """Cancels a scheduled destruction, and leaves the version disabled."""
        return await self._change("CancelDestruction", key_name, key_version, timeout)

    async def algorithms(
        self, *, timeout: float | None = None
    ) -> list[ServerAlgorithm]:
        """Describes every algorithm that the server has, enabled or not."""
        return await keys.list_algorithms(self._caller, timeout)

    async def is_serving(self, *, timeout: float | None = None) -> bool:
        """Returns whether the replica whose turn it is says that it is serving.

        This is never retried, and raises Unavailable if no replica can be reached.
        """
        reply = await self._caller.call(
            HEALTH_CHECK,
            health_pb2.HealthCheckRequest(),
            health_pb2.HealthCheckResponse,
            self._caller.retries(timeout, retry_for=0),
        )
        return reply.status == health_pb2.HealthCheckResponse.SERVING

    async def _change(
        self, method: str, key_name: str, key_version: int, timeout: float | None
    ) -> Key:
        return await keys.call_key_service(
            self._caller, method, timeout, key_name=key_name, key_version=key_version
        )
