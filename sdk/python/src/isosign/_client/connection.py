"""A client's channels, which are replaced when its TLS files change.

Python's gRPC cannot change the credentials of an open channel, and closing a channel
cancels its calls. So old channels stay open until their last call has ended.
"""

import os
import threading
from dataclasses import dataclass
from typing import Any

import grpc

from isosign._client.options import Options
from isosign._client.tls import Pems, TlsFiles
from isosign._client.transport import Transport
from isosign._errors import FailedPrecondition

# The process that first opened a channel. A child of its fork inherits this.
_grpc_process: int | None = None


def _refuse_forked_grpc() -> None:
    """Without its fork support, gRPC hangs in a child, whatever the deadline."""
    has_support = os.environ.get("GRPC_ENABLE_FORK_SUPPORT") in ("1", "true", "True")
    if _grpc_process not in (None, os.getpid()) and not has_support:
        raise FailedPrecondition(
            "this process was forked after a call to the server, and gRPC does not "
            "work then; make the first call after the fork, or spawn the process"
        )


@dataclass
class Channels:
    """The channels for one set of TLS files. Each connects for its first call."""

    pems: Pems | None
    # This one uses only the replicas whose health is SERVING.
    serving: Any
    any_replica: Any
    # The calls in flight, and the Connection while these are its current channels.
    users: int = 1


class Connection:
    """Any number of threads may use this at once."""

    def __init__(self, options: Options, transport: Transport) -> None:
        self.options, self.transport = options, transport
        self.tls = None
        if options.tls_cert and options.tls_key and options.tls_ca:
            self.tls = TlsFiles(options.tls_cert, options.tls_key, options.tls_ca)
        # Whether any call has ever reached a server.
        self.has_reached_server = False
        self._lock = threading.Lock()
        self._channels: Channels | None = None
        self._owner: object = None
        self._closed = False

    async def acquire(self) -> Channels:
        """Returns the channels for one attempt, which must then release them."""
        _refuse_forked_grpc()
        if self._is_inherited():
            raise FailedPrecondition(
                "this client has been used in another process or event loop, and gRPC "
                "cannot share its connections; make a new client here"
            )
        if self.tls and self.tls.is_due():
            await self.transport.offload(self.tls.reload)
        with self._lock:
            if self._closed:
                raise FailedPrecondition("the client is closed")
            old = channels = self._channels
            pems = self.tls.pems if self.tls else None
            if channels is None or channels.pems is not pems:
                channels = self._channels = self._open(pems)
            channels.users += 1
        if old and old is not channels:
            await self.release(old)
        return channels

    async def release(self, channels: Channels) -> None:
        with self._lock:
            channels.users -= 1
            if channels.users > 0:
                return
        await self.transport.close_channel(channels.serving)
        await self.transport.close_channel(channels.any_replica)

    async def close(self) -> None:
        if self._is_inherited():
            return
        with self._lock:
            self._closed = True
            channels, self._channels = self._channels, None
        if channels:
            await self.release(channels)

    def _is_inherited(self) -> bool:
        return self._owner is not None and self._owner != self.transport.owner()

    def _open(self, pems: Pems | None) -> Channels:
        global _grpc_process
        _grpc_process = os.getpid()
        self._owner = self.transport.owner()
        credentials = grpc.ssl_channel_credentials(*pems) if pems else None
        serving, any_replica = (
            self.transport.open_channel(
                self.options.target,
                credentials,
                self.options.channel_settings(health_checked=health_checked),
            )
            for health_checked in (True, False)
        )
        return Channels(pems, serving, any_replica)
