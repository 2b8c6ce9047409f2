"""A caller is who its certificate says, and what can never match is warned of."""

import grpc
import pytest
from support.authority import DOMAIN, IS_A_CA, Authority, tls_flags, uri
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from support.rpc_client import code_of
from support.waiting import wait_for

ADMIN = DOMAIN + "admin"


def messages(server, event):
    return [line["message"] for line in server.events(event)]


def credentials(root, *issuers, name=uri("a")):
    """For a caller whose certificate is from the first issuer, with its chain."""
    key, cert = issuers[0].issue(name)
    chain = b"".join(issuer.pem for issuer in issuers)
    return grpc.ssl_channel_credentials(root.pem, key, cert + chain)


def named_ca(parent, name, extensions=IS_A_CA, days=2):
    authority = Authority(parent)
    authority.name = name
    authority.pem = parent.certify(name, authority.key, extensions, days)
    return authority


@pytest.fixture
def root():
    return Authority()


@pytest.fixture
def start(start_server, root, tmp_path):
    """start(policy, *CAs) gives a server with mutual TLS."""

    def start(policy, *trusted):
        flags = root.server_flags(tmp_path)
        pems = [authority.pem for authority in trusted or [root]]
        (tmp_path / "ca.pem").write_bytes(b"".join(pems))
        (tmp_path / "policy").write_text(policy)
        return start_server(*flags, "--policy", tmp_path / "policy")

    return start


def test_no_kind_of_name_gets_the_grants_of_another(start, connect, root):
    server = start(f"{ADMIN} all *\nBuild01.Corp.Test all *\nipv4:10.0.0.7 all *")
    for name, code in [
        (x509.UniformResourceIdentifier(ADMIN), "OK"),
        (x509.DNSName("BUILD01.corp.test"), "OK"),
        (x509.DNSName("build01.corp.test."), "PERMISSION_DENIED"),
        (x509.DNSName(ADMIN), "PERMISSION_DENIED"),
        (x509.DNSName("ipv4:10.0.0.7"), "PERMISSION_DENIED"),
        (x509.UniformResourceIdentifier("ipv4:10.0.0.7"), "PERMISSION_DENIED"),
        (x509.UniformResourceIdentifier("build01.corp.test"), "PERMISSION_DENIED"),
    ]:
        assert code_of(connect(server, root.credentials(name)).names) == code, name
    assert messages(server, "useless_policy_line") == []


def test_an_issuing_ca_is_an_anchor_and_its_sibling_is_not(start, connect, root):
    prod, dev = named_ca(root, "prod"), named_ca(root, "dev")
    server = start("* all *", prod)
    for issuers, code in [
        ([prod], "OK"),
        ([named_ca(prod, "team"), prod], "OK"),
        ([dev], "UNAVAILABLE"),
        ([root], "UNAVAILABLE"),
    ]:
        assert code_of(connect(server, credentials(root, *issuers)).names) == code
    assert messages(server, "useless_ca") == []


def test_a_listed_ca_stays_under_the_constraints_of_its_issuer(start, connect, root):
    inside = x509.DNSName("team.test")
    parent = named_ca(root, "parent", [*IS_A_CA, x509.NameConstraints([inside], None)])
    team = named_ca(parent, "team")
    server = start("* all *", parent, team)
    for name, code in [(inside, "OK"), (x509.DNSName("other.test"), "UNAVAILABLE")]:
        caller = grpc.ssl_channel_credentials(root.pem, *team.issue(name))
        assert code_of(connect(server, caller).names) == code


def test_a_ca_that_can_vouch_for_nobody_is_warned_of(start, root):
    servers_only = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH])
    useless = {
        "is valid only": named_ca(root, "old", days=-1),
        "is not a CA": named_ca(root, "leaf", [x509.BasicConstraints(False, None)]),
        "clientAuth": named_ca(root, "web", [*IS_A_CA, servers_only]),
        "too weak": named_ca(root, "weak"),
    }
    small = ec.generate_private_key(ec.SECP192R1())
    useless["too weak"].pem = root.certify("weak", small, IS_A_CA)
    warnings = messages(start("* all *", root, *useless.values()), "useless_ca")
    assert len(warnings) == len(useless)
    assert all(cause in warning for cause, warning in zip(useless, warnings))


def test_a_bad_svid_is_accepted_with_a_warning(start, connect, root):
    server = start("* all *")
    odd = x509.UniformResourceIdentifier
    for names, cause in [
        ([uri("a"), uri("b")], "more than one URI"),
        ([odd("spiffe://Isosign.test/a")], "trust domain"),
        ([uri("a?b")], "its path"),
        ([odd("spiffe://isosign.test")], "no path"),
        ([uri("a")], "digitalSignature"),
    ]:
        assert connect(server, root.credentials(*names)).names() == []
        wait_for(lambda: cause in messages(server, "invalid_svid")[-1])


def test_a_good_svid_gets_no_warning(start_server, connect, certs):
    files = [certs / name for name in ["ca.crt", "alice.key", "alice.crt"]]
    server = start_server(*tls_flags(certs, "server"))
    alice = grpc.ssl_channel_credentials(*(path.read_bytes() for path in files))
    assert connect(server, alice).names() == []
    assert messages(server, "invalid_svid") == []


def test_a_line_that_can_never_match_is_warned_of(start_server, tmp_path):
    policy = tmp_path / "policy"
    policy.write_text(f"ipv4:127.* all *\n127.0.0.1 all *\n{ADMIN} all *\n* read *")
    address, name = messages(start_server("--policy", policy), "useless_policy_line")
    assert "line 2" in address and "ipv4:127.0.0.1" in address
    assert "line 3" in name and "no TLS" in name
