"""The transport of Client. Its coroutines block, and never suspend."""

from __future__ import annotations

import os
import queue
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import grpc

from isosign._client.options import ChannelSettings
from isosign._client.transport import Rpc

T = TypeVar("T")

_polled_channels: dict[int, Any] = {}
_polled_channels_lock = threading.Lock()


def _start_polling(target: str) -> None:
    """Has one thread in the process read gRPC's sockets five times a second.

    gRPC 1.51 reads them only while a call waits, and otherwise every 5 s. That is
    too seldom to see a ping answered, a connection made or a replica's health
    change. A subscription polls for every channel. Its own channel never connects,
    and is never closed, since closing races with the subscription's thread.
    """
    with _polled_channels_lock:
        if os.getpid() not in _polled_channels:
            channel = _polled_channels[os.getpid()] = grpc.insecure_channel(target)
            channel.subscribe(lambda state: None, try_to_connect=False)


class BlockingStream:
    def __init__(self, rpc: Rpc) -> None:
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._call = rpc.channel.stream_stream(rpc.method)(
            iter(self._requests.get, None), timeout=rpc.timeout, metadata=rpc.metadata
        )

    def send(self, message: bytes, *, last: bool) -> None:
        self._requests.put(message)
        if last:
            self._requests.put(None)

    async def receive(self) -> bytes | None:
        return next(self._call, None)

    def close(self) -> None:
        self._call.cancel()
        # This ends the thread in which gRPC waits for the next request.
        self._requests.put(None)


class BlockingTransport:
    def owner(self) -> object:
        return os.getpid()

    def open_channel(
        self,
        target: str,
        credentials: grpc.ChannelCredentials | None,
        settings: ChannelSettings,
    ) -> Any:
        _start_polling(target)
        if credentials is None:
            return grpc.insecure_channel(target, settings)
        return grpc.secure_channel(target, credentials, settings)

    async def close_channel(self, channel: Any) -> None:
        channel.close()

    async def unary(self, rpc: Rpc, request: bytes) -> bytes:
        method = rpc.channel.unary_unary(rpc.method)
        reply: bytes = method(request, timeout=rpc.timeout, metadata=rpc.metadata)
        return reply

    def stream(self, rpc: Rpc) -> BlockingStream:
        return BlockingStream(rpc)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def offload(self, work: Callable[[], T]) -> T:
        return work()
