"""Fetches, lists and changes keys, and reads the server's descriptions of them."""

import base64
import functools
from datetime import datetime, timezone
from operator import attrgetter
from typing import Any

from isosign._client.caller import KEYS, SIGNER, Caller
from isosign._descriptions import Key, KeyVersion, ServerAlgorithm
from isosign._errors import Error, InternalError
from isosign._public_key import PublicKey
from isosign._stubs import algorithm_pb2, key_service_pb2, signer_service_pb2
from isosign._stubs import version_state_pb2

_PAGE_SIZE = 1000


async def call_key_service(
    caller: Caller,
    method: str,
    timeout: float | None,
    *,
    repeatable: bool = True,
    **fields: object,
) -> Key:
    """Calls one of the methods that reply with a key."""
    request = getattr(key_service_pb2, f"{method}Request")(**fields)
    reply_type = getattr(key_service_pb2, f"{method}Response")
    retries = caller.retries(timeout, repeatable=repeatable)
    try:
        reply = await caller.call(KEYS + method, request, reply_type, retries)
    except Error as error:
        if retries.in_doubt and method != "GetKey":
            error.args = (f"{error}; an attempt that failed may have made the change",)
        raise
    return _describe_key(reply.key)


async def list_keys(caller: Caller, timeout: float | None) -> list[Key]:
    keys: list[Key] = []
    request = key_service_pb2.ListKeysRequest(page_size=_PAGE_SIZE)
    tokens = set()
    while True:
        page = await caller.call(
            KEYS + "ListKeys",
            request,
            key_service_pb2.ListKeysResponse,
            caller.retries(timeout),
        )
        keys += map(_describe_key, page.keys)
        if not page.next_page_token:
            return keys
        if page.next_page_token in tokens:
            raise InternalError("the server's pages of keys go round in a circle")
        tokens.add(page.next_page_token)
        request.page_token = page.next_page_token


async def list_algorithms(
    caller: Caller, timeout: float | None
) -> list[ServerAlgorithm]:
    reply = await caller.call(
        SIGNER + "ListAlgorithms",
        signer_service_pb2.ListAlgorithmsRequest(),
        signer_service_pb2.ListAlgorithmsResponse,
        caller.retries(timeout),
    )
    return [_describe_algorithm(algorithm) for algorithm in reply.algorithms]


async def fetch_public_key(
    caller: Caller,
    request: signer_service_pb2.GetPublicKeyRequest,
    timeout: float | None,
    *,
    allow_broken: bool = False,
) -> PublicKey:
    reply = await caller.call(
        SIGNER + "GetPublicKey",
        request,
        signer_service_pb2.GetPublicKeyResponse,
        caller.retries(timeout),
    )
    if not reply.public_keys:
        raise InternalError("the server's reply holds no public key")
    versions = sorted(reply.public_keys, key=attrgetter("key_version"), reverse=True)
    load = functools.partial(
        PublicKey.from_pem,
        "".join(_to_pem(request.key_name, version) for version in versions),
        algorithm=reply.algorithm,
        allow_broken=allow_broken,
    )
    return await caller.transport.offload(load)


def _to_pem(key_name: str, key: signer_service_pb2.PublicKey) -> str:
    """Only PEM can give the library several versions, and their numbers."""
    is_der = key.public_key.startswith(b"\x30")
    label = "PUBLIC KEY" if is_der else "ISOSIGN PUBLIC KEY"
    return (
        f"Key: {key_name}\nVersion: {key.key_version}\n-----BEGIN {label}-----\n"
        f"{base64.encodebytes(key.public_key).decode()}-----END {label}-----\n"
    )


def _describe_key(key: key_service_pb2.Key) -> Key:
    return Key(
        name=key.name,
        algorithm=key.algorithm,
        security=_describe_security(key.security_status),
        current_version=key.current_version,
        create_time=_to_datetime(key.create_time),
        versions=tuple(map(_describe_version, key.versions)),
    )


def _describe_version(version: key_service_pb2.KeyVersion) -> KeyVersion:
    has_destroy_time = version.HasField("destroy_time")
    return KeyVersion(
        number=version.version,
        fingerprint=version.fingerprint,
        state=_describe_state(version.state),
        create_time=_to_datetime(version.create_time),
        destroy_time=_to_datetime(version.destroy_time) if has_destroy_time else None,
    )


def _describe_algorithm(algorithm: algorithm_pb2.Algorithm) -> ServerAlgorithm:
    return ServerAlgorithm(
        name=algorithm.name,
        security=_describe_security(algorithm.security_status),
        security_note=algorithm.security_note,
        digest=next(iter(algorithm.digests), None),
        is_undeniable=algorithm.kind == algorithm_pb2.ALGORITHM_KIND_UNDENIABLE,
        takes_context=algorithm.binds_context,
        max_signature_size=algorithm.max_signature_size,
        is_enabled=algorithm.enabled,
        is_excluded=algorithm.excluded,
        is_default=algorithm.is_default,
    )


def _describe_state(state: int) -> str:
    return _enum_name(version_state_pb2.VersionState, "VERSION_STATE_", state)


def _describe_security(status: int) -> str:
    return _enum_name(algorithm_pb2.SecurityStatus, "SECURITY_STATUS_", status)


def _enum_name(enum: Any, prefix: str, number: int) -> str:
    """A newer server may send a value that these stubs lack."""
    if number == 0 or number not in enum.values():
        return "unknown"
    name: str = enum.Name(number)
    return name.removeprefix(prefix).lower()


def _to_datetime(timestamp: Any) -> datetime:
    time: datetime = timestamp.ToDatetime(tzinfo=timezone.utc)
    return time
