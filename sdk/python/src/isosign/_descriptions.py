"""Descriptions of algorithms and keys. Later releases may add fields and values."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """An algorithm, and how far it can be trusted."""

    name: str
    # This is "standard", "experimental", "broken" or "unknown".
    security: str
    security_note: str
    # The name of the digest that may stand for the message, if any may.
    digest: str | None
    # Whether its signatures are checked by a proof, and not verified.
    is_undeniable: bool
    takes_context: bool
    max_signature_size: int


@dataclass(frozen=True, kw_only=True)
class ServerAlgorithm(Algorithm):
    """An algorithm that a server has."""

    # This is false if it is broken, and the server runs without --allow-broken.
    is_enabled: bool
    # Whether the server's --algorithms forbids new keys of it.
    is_excluded: bool
    # Whether create_key uses it when it is given no algorithm.
    is_default: bool


@dataclass(frozen=True, kw_only=True)
class PublicKeyVersion:
    """One version of a PublicKey."""

    # These two are the PEM file's labels, which nothing authenticates. They are
    # empty and 0 if unknown.
    key_name: str
    number: int
    # The key with its header, or for a standard algorithm its SubjectPublicKeyInfo.
    encoded: bytes
    # The SHA-256 digest of `encoded`.
    fingerprint: bytes


@dataclass(frozen=True, kw_only=True)
class KeyVersion:
    """One key pair of a key that the server holds."""

    number: int
    fingerprint: bytes
    # This is "enabled", "disabled", "destroy_scheduled", "destroyed" or "unknown".
    state: str
    create_time: datetime
    # When it will be destroyed, or was due to be.
    destroy_time: datetime | None


@dataclass(frozen=True, kw_only=True)
class Key:
    """A key that the server holds."""

    name: str
    algorithm: str
    # This is as in Algorithm.
    security: str
    # The number of the version that signs when a call names none.
    current_version: int
    create_time: datetime
    # They are oldest first. list_keys leaves this empty.
    versions: tuple[KeyVersion, ...]
