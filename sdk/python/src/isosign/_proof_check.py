"""The verifier's side of Confirm and Disavow, which needs no gRPC."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NoReturn

from isosign import _library as library
from isosign._descriptions import PublicKeyVersion
from isosign._errors import FailedPrecondition, InvalidArgument
from isosign._inputs import BytesLike, Message
from isosign._public_key import PublicKey, require_public_key
from isosign._results import ProofResult

Claim = Literal["confirm", "disavow"]


@dataclass(frozen=True, kw_only=True)
class Opening:
    """Move 3, which reveals the challenge that move 1 committed to."""

    challenge: bytes = field(repr=False)
    nonce: bytes = field(repr=False)


class ProofCheck:
    """Checks one proof, for a program that carries the four moves itself.

    Client.confirm and Client.disavow do all of this over gRPC. The moves are:

    1. Send the claim with `verifier_commitment`, unless `result_without_proof`
       has the result already.
    2. Give the signer's commitment to `receive_commitment`. If the signer declines
       instead, the claim is unproved.
    3. Send the opening that this returned.
    4. Give the signer's response to `receive_response`.

    A check draws its own challenge and serves once, so it cannot be copied, and
    does not work in the child of a fork.
    """

    def __init__(
        self,
        key: PublicKey,
        claim: Claim,
        message: Message,
        signature: BytesLike,
        context: BytesLike = b"",
        *,
        version: PublicKeyVersion | None = None,
    ) -> None:
        """Starts to check the claim "confirm" or "disavow" under one version.

        `version` is one of key.versions, and is needed if there are several. A
        confirmation needs any one of them to hold, and a disavowal needs all.
        """
        if claim not in library.CLAIMS:
            raise InvalidArgument(f'a claim is "confirm" or "disavow", not {claim!r}')
        index = _index_of(require_public_key(key), version)
        item = library.signed_message(message, signature, context, None)
        c, reason = library.load(), library.Reason()
        address = c.isosign_proof_start(
            key._handle.address, index, library.CLAIMS[claim], item, reason
        )
        if not address:
            raise reason.to_error()
        self._handle = library.Handle(address, c.isosign_proof_free)
        self._lock = threading.Lock()
        self._key_version = key.versions[index].number
        self._commitment: bytes = c.isosign_proof_verifier_commitment(address).read()
        self._early_result = None if self._commitment else self.receive_response(b"")

    @property
    def verifier_commitment(self) -> bytes:
        """The commitment to send with the claim, as move 1."""
        return self._commitment

    @property
    def result_without_proof(self) -> ProofResult | None:
        """The final result if the signature is plainly false, and otherwise None."""
        return self._early_result

    def receive_commitment(self, commitment: BytesLike) -> Opening:
        """Takes move 2, and returns move 3."""
        data, reason = library.bytes_in(commitment, "commitment"), library.Reason()
        with self._exclusive() as address:
            opening = library.load().isosign_proof_open(address, data, reason)
            if not opening:
                raise reason.to_error()
            return Opening(
                challenge=opening.contents.challenge.read(),
                nonce=opening.contents.nonce.read(),
            )

    def receive_response(self, response: BytesLike) -> ProofResult:
        """Takes move 4, and checks the proof."""
        data = library.bytes_in(response, "response")
        with self._exclusive() as address:
            result = library.load().isosign_proof_finish(address, data)
        if result.verdict not in (library.CLAIM_HOLDS, library.CLAIM_UNPROVED):
            raise result.reason.to_error()
        holds = result.verdict == library.CLAIM_HOLDS
        outcome: Literal["plainly_false", "proved", "wrong_proof"] = "plainly_false"
        if result.reason.cause != library.CAUSE_PLAINLY_FALSE:
            outcome = "proved" if holds else "wrong_proof"
        return ProofResult(
            holds=holds,
            outcome=outcome,
            reason=result.reason.read(),
            key_version=self._key_version,
        )

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[int]:
        if not self._lock.acquire(blocking=False):
            raise FailedPrecondition("another thread is using this proof")
        try:
            yield self._handle.address
        finally:
            self._lock.release()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a ProofCheck serves once, so it cannot be copied or pickled")


def _index_of(key: PublicKey, version: PublicKeyVersion | None) -> int:
    if version is None and len(key.versions) == 1:
        return 0
    if version not in key.versions:
        raise InvalidArgument(
            f"`version` must be one of the key's {len(key.versions)} versions; a "
            "confirmation needs any one of them to hold, and a disavowal needs all"
        )
    return key.versions.index(version)
