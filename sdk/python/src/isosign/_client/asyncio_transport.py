"""The transport of AsyncClient."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

import grpc

from isosign._client.options import ChannelSettings
from isosign._client.transport import Rpc

T = TypeVar("T")


class AsyncioStream:
    """gRPC writes the requests in a task of its own.

    A write that fails waits for the call's status, which comes only after every reply
    has been read. A task that both wrote and read could therefore wait for ever.
    """

    def __init__(self, rpc: Rpc) -> None:
        self._requests: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._call = rpc.channel.stream_stream(rpc.method)(
            self._take_requests(), timeout=rpc.timeout, metadata=rpc.metadata
        )
        # Unlike read(), the iterator gives what arrived just before the status.
        self._replies = aiter(self._call)

    async def _take_requests(self) -> AsyncIterator[bytes]:
        while (request := await self._requests.get()) is not None:
            yield request

    def send(self, message: bytes, *, last: bool) -> None:
        self._requests.put_nowait(message)
        if last:
            self._requests.put_nowait(None)

    async def receive(self) -> bytes | None:
        try:
            return await anext(self._replies, None)
        except UnboundLocalError:
            # gRPC 1.51 fails so when the task is cancelled just as the call ends.
            raise asyncio.CancelledError from None

    def close(self) -> None:
        self._call.cancel()
        # This ends the task in which gRPC waits for the next request.
        self._requests.put_nowait(None)


class AsyncioTransport:
    def owner(self) -> object:
        return os.getpid(), asyncio.get_running_loop()

    def open_channel(
        self,
        target: str,
        credentials: grpc.ChannelCredentials | None,
        settings: ChannelSettings,
    ) -> Any:
        if credentials is None:
            return grpc.aio.insecure_channel(target, settings)
        return grpc.aio.secure_channel(target, credentials, settings)

    async def close_channel(self, channel: Any) -> None:
        await channel.close()

    async def unary(self, rpc: Rpc, request: bytes) -> bytes:
        method = rpc.channel.unary_unary(rpc.method)
        reply: bytes = await method(request, timeout=rpc.timeout, metadata=rpc.metadata)
        return reply

    def stream(self, rpc: Rpc) -> AsyncioStream:
        return AsyncioStream(rpc)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def offload(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(work)
