"""The clients, which are all of the package that needs gRPC and protobuf.

Their logic is written once, as coroutines over a Transport. AsyncClient awaits them
over asyncio. Client runs them over a transport that blocks, and so never suspends.
"""

from isosign._client.async_client import AsyncClient
from isosign._client.client import Client

__all__ = ["AsyncClient", "Client"]
