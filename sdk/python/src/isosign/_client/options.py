"""A client's options, and the gRPC settings that follow from them."""

import ipaddress
import os
import re
from dataclasses import dataclass
from typing import Any

from isosign._errors import InvalidArgument

FilePath = str | os.PathLike[str]
ChannelSettings = list[tuple[str, int | str]]

_HOST_AND_PORT = r"(?:[\w.-]+|\[[\w:.%]+\]):(\d{1,5})"
_ADDRESS = re.compile(rf"(?:dns://(?:{_HOST_AND_PORT})?/)?{_HOST_AND_PORT}", re.ASCII)
_DNS_NAME = re.compile(r"[\w-][\w.-]*", re.ASCII)
_VARIABLES = {
    "address": "ISOSIGN_SERVER",
    "tls_cert": "ISOSIGN_TLS_CERT",
    "tls_key": "ISOSIGN_TLS_KEY",
    "tls_ca": "ISOSIGN_TLS_CA",
    "tls_server_name": "ISOSIGN_TLS_SERVER_NAME",
}


def options_from_environment() -> dict[str, Any]:
    found = {option: os.environ.get(name) for option, name in _VARIABLES.items()}
    given = {option: value for option, value in found.items() if value}
    return {"address": "127.0.0.1:50051", **given}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of a client's constructor, once they have been checked."""

    address: str
    tls_cert: FilePath | None
    tls_key: FilePath | None
    tls_ca: FilePath | None
    tls_server_name: str | None
    timeout: float
    retry_for: float
    connect_timeout: float

    def __post_init__(self) -> None:
        parts = _ADDRESS.fullmatch(self.address)
        if not parts or not all(0 < int(port) < 65536 for port in parts.groups("1")):
            raise InvalidArgument(
                f"the server's address {self.address!r} is not HOST:PORT or "
                "dns:///HOST:PORT, such as 127.0.0.1:50051"
            )
        files = [self.tls_cert, self.tls_key, self.tls_ca]
        if (any(files) or self.tls_server_name) and not all(files):
            raise InvalidArgument("TLS needs all of tls_cert, tls_key and tls_ca")
        if self.tls_server_name and not _is_host(self.tls_server_name):
            raise InvalidArgument(
                f"tls_server_name {self.tls_server_name!r} is not a DNS name or an IP "
                "address, without a port"
            )
        if not (self.timeout > 0 and self.connect_timeout > 0 and self.retry_for >= 0):
            raise InvalidArgument(
                "timeout and connect_timeout must be positive, and retry_for at least 0"
            )

    @property
    def target(self) -> str:
        has_scheme = self.address.startswith("dns://")
        return self.address if has_scheme else f"dns:///{self.address}"

    def channel_settings(self, *, health_checked: bool) -> ChannelSettings:
        """These match the C++ client's, in client/connection.cc."""
        attempt_ms = int(min(self.connect_timeout, 86_400) * 1000)
        settings: ChannelSettings = [
            ("grpc.lb_policy_name", "round_robin"),
            # Whatever its name says, this is the time allowed for an attempt.
            ("grpc.min_reconnect_backoff_ms", attempt_ms),
            ("grpc.max_reconnect_backoff_ms", 2000),
            ("grpc.dns_min_time_between_resolutions_ms", 1000),
            # A replica that is cut off is dropped after 7 s. Recent releases of gRPC
            # take the time allowed for a ping's answer from the third setting.
            ("grpc.keepalive_time_ms", 2000),
            ("grpc.keepalive_timeout_ms", 5000),
            ("grpc.http2.ping_timeout_ms", 5000),
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.use_local_subchannel_pool", 1),
            # Neither $https_proxy nor a DNS record may reroute or repeat calls.
            ("grpc.enable_http_proxy", 0),
            ("grpc.service_config_disable_resolution", 1),
        ]
        if health_checked:
            config = '{"healthCheckConfig": {"serviceName": ""}}'
            settings.append(("grpc.service_config", config))
        if self.tls_server_name:
            settings.append(("grpc.ssl_target_name_override", self.tls_server_name))
        return settings


def _is_host(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return bool(_DNS_NAME.fullmatch(name))
    return True
