"""The transport of AsyncClient."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections.abc import Callable
from typing import Any, TypeVar

import grpc

from isosign._client.options import ChannelSettings
from isosign._client.transport import Rpc

T = TypeVar("T")


class AsyncioStream:
    def __init__(self, rpc: Rpc) -> None:
        method = rpc.channel.stream_stream(rpc.method)
        self._call = method(timeout=rpc.timeout, metadata=rpc.metadata)
        # Unlike read(), the iterator gives what arrived just before the status.
        self._replies = aiter(self._call)

    async def send(self, message: bytes, *, last: bool) -> None:
        with contextlib.suppress(grpc.RpcError, asyncio.InvalidStateError):
            await self._call.write(message)
            if last:
                await self._call.done_writing()

    async def receive(self) -> bytes | None:
        return await anext(self._replies, None)

    def close(self) -> None:
        self._call.cancel()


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
