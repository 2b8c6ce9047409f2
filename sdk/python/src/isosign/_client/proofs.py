"""Asks the signer for a proof, and checks it under a trusted key."""

import dataclasses
import functools
import hashlib
from typing import Any

import grpc

from isosign import _errors as errors
from isosign._client.caller import SIGNER, Caller, parse, serialize
from isosign._client.signatures import message_fields
from isosign._client.transport import Rpc, Stream
from isosign._descriptions import PublicKeyVersion
from isosign._inputs import BytesLike, Digest, Message, to_bytes
from isosign._proof_check import Claim, ProofCheck
from isosign._public_key import PublicKey, require_public_key
from isosign._results import ProofResult
from isosign._stubs import signer_service_pb2 as pb

_MESSAGE_TYPES: dict[Claim, tuple[type[Any], type[Any]]] = {
    "confirm": (pb.ConfirmRequest, pb.ConfirmResponse),
    "disavow": (pb.DisavowRequest, pb.DisavowResponse),
}


class ProofRequest:
    """One claim about a signature, under every version of a trusted key."""

    def __init__(
        self,
        caller: Caller,
        claim: Claim,
        key_name: str,
        key: PublicKey,
        message: Message,
        signature: BytesLike,
        context: BytesLike,
    ) -> None:
        self._caller, self._key_name = caller, key_name
        self._claim: Claim = claim
        self._request_type, self._reply_type = _MESSAGE_TYPES[claim]
        self._key = require_public_key(key)
        self._message: bytes | Digest = (
            message if isinstance(message, Digest) else to_bytes(message, "message")
        )
        self._signature = to_bytes(signature, "signature")
        self._context = to_bytes(context, "context")

    async def run(self, timeout: float | None) -> ProofResult:
        await self._caller.transport.offload(self._hash_message)
        # One version decides a confirmation if it holds, and a disavowal if it does
        # not, whatever became of the others.
        deciding_result = self._claim == "confirm"
        results: list[ProofResult] = []
        error = None
        for version in self._key.versions:
            try:
                result = await self._prove(version, timeout)
            except errors.Error as version_error:
                if _would_repeat(version_error):
                    error = version_error
                    break
                error = error or version_error
                continue
            if result.holds == deciding_result:
                return result
            results.append(result)
        # A signer that was caught must not hide among versions that declined or failed.
        for result in results:
            if result.outcome == "wrong_proof":
                return result
        if error:
            raise error
        if len(results) > 1:
            return dataclasses.replace(results[0], key_version=0)
        return results[0]

    def _hash_message(self) -> None:
        """The signer gets only the digest, so the message may have any size."""
        name = self._key.algorithm_info.digest
        if name and not isinstance(self._message, Digest):
            self._message = Digest(name, hashlib.new(name, self._message).digest())

    async def _prove(
        self, version: PublicKeyVersion, timeout: float | None
    ) -> ProofResult:
        """Retries failed calls. A wrong proof is a result, so it is never retried."""
        offload = self._caller.transport.offload
        start = functools.partial(
            ProofCheck,
            self._key,
            self._claim,
            self._message,
            self._signature,
            self._context,
            version=version,
        )
        first = await offload(start)
        if first.result_without_proof is not None:
            return first.result_without_proof
        unused = [first]

        async def attempt(rpc: Rpc) -> ProofResult:
            # A signer that has seen a challenge could forge a proof for it, so each
            # RPC has a check of its own.
            check = unused.pop() if unused else await offload(start)
            stream = self._caller.transport.stream(rpc)
            try:
                return await self._exchange(stream, check, version)
            finally:
                stream.close()

        method = SIGNER + self._claim.title()
        return await self._caller.run(method, attempt, self._caller.retries(timeout))

    async def _exchange(
        self, stream: Stream, check: ProofCheck, version: PublicKeyVersion
    ) -> ProofResult:
        """Carries the four moves. The call may fail while the signer owes one."""
        declined = ProofResult(
            holds=False, outcome="declined", reason="", key_version=version.number
        )

        def wrong_proof(reason: str) -> ProofResult:
            return dataclasses.replace(declined, outcome="wrong_proof", reason=reason)

        claim = pb.ProofClaim(
            key_name=self._key_name,
            fingerprint=version.fingerprint,
            signature=self._signature,
            verifier_commitment=check.verifier_commitment,
            **message_fields(self._message, self._context),
        )
        stream.send(serialize(self._request_type(claim=claim)), last=False)
        move = await self._receive(stream)
        if move is None:
            return wrong_proof("the signer sent nothing")
        if move.HasField("commitment"):
            await self._send_opening(stream, check, move.commitment.commitment)
            move = await self._receive(stream)
            if move is None:
                return wrong_proof("the signer stopped after its commitment")
            if not move.HasField("response"):
                return wrong_proof("the signer did not respond to the challenge")
        elif not move.HasField("declined"):
            return wrong_proof("the signer did not begin with a commitment")
        if await _sends_more(stream):
            return wrong_proof("the signer sent a message after its last move")
        if move.HasField("declined"):
            return declined
        finish = functools.partial(check.receive_response, move.response.response)
        return await self._caller.transport.offload(finish)

    async def _send_opening(
        self, stream: Stream, check: ProofCheck, commitment: bytes
    ) -> None:
        opening = await self._caller.transport.offload(
            functools.partial(check.receive_commitment, commitment)
        )
        move = pb.ProofOpening(challenge=opening.challenge, nonce=opening.nonce)
        stream.send(serialize(self._request_type(opening=move)), last=True)

    async def _receive(self, stream: Stream) -> Any:
        data = await stream.receive()
        return None if data is None else parse(self._reply_type, data)


async def _sends_more(stream: Stream) -> bool:
    try:
        return await stream.receive() is not None
    except grpc.RpcError:
        # The signer has made its last move, so it cannot earn a retry by failing.
        return False


def _would_repeat(error: errors.Error) -> bool:
    """Returns whether the next version would only fail so too, after the same wait."""
    if isinstance(error, errors.ResourceExhausted):
        return error.retry_after is not None
    return isinstance(error, errors.DeadlineExceeded | errors.Unavailable)
