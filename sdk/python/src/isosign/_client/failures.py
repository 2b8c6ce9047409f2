"""Turns gRPC's statuses into the package's errors, and says which allow a retry."""

from __future__ import annotations

import grpc

from isosign import _errors as errors
from isosign._client.connection import Connection
from isosign._stubs.signer_service_pb2 import ItemError

_CODE_NAMES: dict[int, str] = {code.value[0]: code.name for code in grpc.StatusCode}
_ERRORS: dict[str, type[errors.Error]] = {
    "ABORTED": errors.Aborted,
    "ALREADY_EXISTS": errors.AlreadyExists,
    # A server that is stopping cancels the calls that it has not yet begun.
    "CANCELLED": errors.Unavailable,
    "DATA_LOSS": errors.DataLoss,
    "DEADLINE_EXCEEDED": errors.DeadlineExceeded,
    "FAILED_PRECONDITION": errors.FailedPrecondition,
    "INVALID_ARGUMENT": errors.InvalidArgument,
    "NOT_FOUND": errors.NotFound,
    "PERMISSION_DENIED": errors.PermissionDenied,
    "UNAUTHENTICATED": errors.PermissionDenied,
    "UNAVAILABLE": errors.Unavailable,
    "UNIMPLEMENTED": errors.Unsupported,
}

# Only its text shows that a status is gRPC's own. The start of the text decides,
# since the server's messages may quote the same faults from its database.
_NOT_SENT = (
    "connections to all backends failing",
    "failed to connect to all addresses",
    "DNS resolution failed",
    "errors resolving",
    "empty address list",
)
_CONNECTION_LOST = (
    "Socket closed",
    "Stream removed",
    "Connection reset",
    "Connection timed out",
    "Broken pipe",
    "recvmsg:",
    "sendmsg:",
    "keepalive watchdog",
    "ping timeout",
)
# Recent releases of grpc.aio put this in place of the status of a failed write.
_WRITE_FAILED = ("INTERNAL", "Internal error from Core")
_NOT_SERVING = "backend unhealthy"
# gRPC 1.51 can give up on a good connection with the errno of another call.
_STRAY_ERRNO = (": Invalid argument", ": No such file or directory")


class Failure(Exception):
    """A failed attempt. Its `error` is raised if there is no other attempt."""

    def __init__(self, error: errors.Error, *, retry_after: float | None = None):
        self.error = error
        # This is set if nothing was done, and a retry may help after this pause.
        self.retry_after = retry_after
        self.may_have_taken_effect = False

    @classmethod
    def in_doubt(cls, error: errors.Error) -> Failure:
        failure = cls(error)
        failure.may_have_taken_effect = True
        return failure


def found_no_replica_serving(status: grpc.RpcError) -> bool:
    text: str = status.details() or ""
    return text.startswith(_NOT_SENT) and _NOT_SERVING in text


def explain_status(status: grpc.RpcError, connection: Connection) -> Failure:
    """Explains a failed call, and notes in `connection` if it reached a server."""
    code, text = status.code().name, status.details() or ""
    address = connection.options.address
    if code == "DEADLINE_EXCEEDED" and text.lower() == "deadline exceeded":
        return Failure(
            errors.DeadlineExceeded(f"{address} did not answer before the deadline")
        )
    # gRPC reports some lost connections as UNKNOWN.
    is_unavailable = code in ("UNAVAILABLE", "UNKNOWN")
    if is_unavailable and text.startswith(_NOT_SENT):
        cause = _why_not_sent(text, connection)
        # If no server has ever been reached, the options are probably wrong.
        may_retry = connection.has_reached_server or text.endswith(_STRAY_ERRNO)
        return Failure(
            errors.Unavailable(f"cannot reach {address}: {cause}"),
            retry_after=0 if may_retry else None,
        )
    connection.has_reached_server = True
    is_lost = is_unavailable and text.startswith(_CONNECTION_LOST)
    if is_lost or (code, text) == _WRITE_FAILED:
        cause = "the connection was lost during the call"
        return Failure.in_doubt(errors.Unavailable(f"cannot reach {address}: {cause}"))
    return _explain_server_status(code, text, _pushback(status))


def explain_item(error: ItemError) -> Failure:
    code = _CODE_NAMES.get(error.code, f"the code {error.code}")
    if code == "OK":
        return Failure(
            errors.InternalError("the server's reply holds no result for an item")
        )
    pause = error.retry_after_ms / 1000
    if code == "DEADLINE_EXCEEDED":
        # The server had no time for this item before the batch's deadline.
        return Failure(errors.DeadlineExceeded(error.message), retry_after=pause)
    return _explain_server_status(code, error.message, pause)


def _explain_server_status(code: str, text: str, pause: float | None) -> Failure:
    message = text or f"the call ended with {code}"
    if code == "UNIMPLEMENTED" and not text:
        message = "the server does not have this call; it may be too old"
    if code == "RESOURCE_EXHAUSTED":
        error = errors.ResourceExhausted(message, retry_after=pause)
        return Failure(error, retry_after=pause)
    if code not in _ERRORS:
        return Failure(errors.InternalError(f"the call ended with {code}: {text}"))
    if _ERRORS[code] is errors.Unavailable:
        return Failure.in_doubt(errors.Unavailable(message))
    return Failure(_ERRORS[code](message))


def _pushback(status: grpc.RpcError) -> float | None:
    """As in gRPC's own retries, a hint that is negative or no number forbids one."""
    for name, value in status.trailing_metadata() or ():
        if name == "grpc-retry-pushback-ms" and value.isdecimal():
            return float(value) / 1000
    return None


def _why_not_sent(text: str, connection: Connection) -> str:
    def says(*phrases: str) -> bool:
        return any(phrase in text for phrase in phrases)

    if says("DNS resolution failed", "errors resolving"):
        return "the name does not resolve"
    if says("Connection refused"):
        return "connection refused; is isosignd running there?"
    if says("timed out", "Timeout"):
        return "it does not answer"
    if says("is not in peer certificate", "Hostname Verification"):
        return (
            "TLS name: the server's certificate does not name the host, or "
            "tls_server_name if that is set"
        )
    if says("handshake failed"):
        return (
            "the TLS handshake failed; either the server does not use TLS, or its "
            "certificate has expired or is not from the CA in tls_ca"
        )
    if not says("Socket closed", "Connection reset", "Broken pipe"):
        return text
    if not connection.tls:
        return (
            "it closed the connection; if it uses mutual TLS, give tls_cert, tls_key "
            "and tls_ca"
        )
    return connection.tls.find_expiry(connection.tls.pems.cert) or (
        "TLS trust: it closed the connection, as it does when its CA did not issue "
        "the certificate in tls_cert; its log gives the reason"
    )
