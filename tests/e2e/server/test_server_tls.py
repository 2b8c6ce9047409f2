"""Chains and names that scripts/dev-certs does not make."""

import grpc
import pytest
from support.authority import Authority, uri
from support.cli_runner import offline_fixture  # noqa: F401
from grpc.experimental.session_cache import ssl_session_cache_lru
from support.rpc_client import HEALTH, SERVING, code_of
from support.waiting import PATIENCE


def test_a_caller_below_an_intermediate_can_resume(start_server, tmp_path):
    root, stranger = Authority(), Authority()
    server = start_server(*root.server_flags(tmp_path))

    def health(issuer, key, cert, sessions):
        credentials = grpc.ssl_channel_credentials(root.pem, key, cert + issuer.pem)
        options = [("grpc.ssl_session_cache", sessions)]
        options += [("grpc.use_local_subchannel_pool", 1)]
        with grpc.secure_channel(server.address, credentials, options) as channel:
            return channel.unary_unary(HEALTH + "Check")(b"", timeout=PATIENCE)

    for parent, expected in [(root, "OK"), (stranger, "UNAVAILABLE")]:
        issuer = Authority(parent)
        caller = (issuer, *issuer.issue(uri("alice")), ssl_session_cache_lru(1))
        assert [code_of(health, *caller) for _ in range(3)] == [expected] * 3
        assert expected != "OK" or health(*caller) == SERVING


@pytest.mark.parametrize("names, exits", [([], 0), ([uri("alice")], 2)])
def test_a_common_name_counts_only_alone(start_server, offline, tmp_path, names, exits):
    root = Authority()
    flags = root.server_flags(tmp_path)
    key, cert = root.issue(*names, subject="localhost")
    (tmp_path / "key.pem").write_bytes(key)
    (tmp_path / "cert.pem").write_bytes(cert)
    port = start_server(*flags).address.split(":")[1]
    output = offline(f"health --server localhost:{port}", *flags, exits=exits)
    assert ("does not name localhost" in output) == (exits == 2)
