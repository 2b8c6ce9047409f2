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


@pytest.fixture(name="site")
def site_fixture(start_server, certs, offline, tmp_path):
    (tmp_path / "policy.txt").write_text(POLICY)
    policy = f"--policy={tmp_path}/policy.txt"
    server = start_server(policy, *tls_flags(certs, "server"))
    return Site(server, certs, offline)
