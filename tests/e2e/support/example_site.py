"""A server with mutual TLS and a policy, for the examples to call."""

import pytest
from support.authority import tls_flags
from support.cli_runner import Cli

POLICY = "spiffe://isosign.test/alice create,rotate,sign,verify,prove shop/*\n"


class Site:
    """`flags` connect as alice, and `cli` is isosign with them."""

    def __init__(self, server, certs, offline):
        self.server, self.certs = server, certs
        self.flags = [f"--server={server.address}", *tls_flags(certs, "alice")]
        self.cli = self.program(*offline.command)

    def program(self, first, *more):
        runner = Cli(first)
        runner.command += [*more, *self.flags]
        return runner

    def check_backend(self, backend):
        """What the Go and the Python backend both do."""
        self.cli("key create shop/orders --algorithm ed25519")
        self.cli("key rotate shop/orders")
        *lines, stale, last = backend("shop/orders").splitlines()
        assert [*lines, last] == [
            "signed with version 2 (ed25519)",
            "order 1: valid",
            "order 9: invalid",
            "item 0: 64 bytes",
            "item 2: 64 bytes",
        ]
        assert stale.replace("_", "").lower().startswith("item 1: notfound: ")
        assert "permissiondenied" in backend.fails("bank").replace("_", "").lower()


@pytest.fixture(name="site")
def site_fixture(start_server, certs, offline, tmp_path):
    (tmp_path / "policy.txt").write_text(POLICY)
    policy = f"--policy={tmp_path}/policy.txt"
    server = start_server(policy, *tls_flags(certs, "server"))
    return Site(server, certs, offline)
