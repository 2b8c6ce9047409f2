"""What the clients' logic needs from the world, whether that blocks or awaits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import grpc

from isosign._client.options import ChannelSettings

T = TypeVar("T")
Metadata = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Rpc:
    """One attempt at a method."""

    # A grpc.Channel or a grpc.aio.Channel, as the transport opened it.
    channel: Any
    method: str
    timeout: float
    metadata: Metadata


class Stream(Protocol):
    """A call with a stream in each direction."""

    def send(self, message: bytes, *, last: bool) -> None:
        """Queues a message. If it cannot be sent, `receive` says why."""

    async def receive(self) -> bytes | None:
        """Returns a message, or None if the call ended with the status OK."""

    def close(self) -> None:
        """Cancels the call, unless it has ended."""


class Transport(Protocol):
    """A call that fails raises grpc.RpcError."""

    def owner(self) -> object:
        """Identifies the process or event loop to which a new channel would belong."""

    def open_channel(
        self,
        target: str,
        credentials: grpc.ChannelCredentials | None,
        settings: ChannelSettings,
    ) -> Any:
        """Returns a channel, which connects for its first call."""

    async def close_channel(self, channel: Any) -> None:
        """Closes a channel that has no call in flight."""

    async def unary(self, rpc: Rpc, request: bytes) -> bytes:
        """Makes a call with one request and one reply."""

    def stream(self, rpc: Rpc) -> Stream:
        """Starts a call with a stream in each direction."""

    async def sleep(self, seconds: float) -> None:
        """Waits between two attempts."""

    async def offload(self, work: Callable[[], T]) -> T:
        """Does work that would stall an event loop."""
