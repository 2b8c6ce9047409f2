"""Nothing that a client holds is unbounded, and an ordinary caller is served."""

import queue
import resource
import socket
from pathlib import Path

import pytest
from support.audit_log import AuditLog, read_lines
from support.authority import DOMAIN, Authority, uri
from support.raw_http2 import RawClient, connect_idle, is_closed
from support.rpc_client import HEALTH, MESSAGE, REFLECTION, SERVING, code_of, text_field
from support.waiting import PATIENCE, at_once, wait_for

MIB = 1 << 20
SIGNER = "/isosign.v1.SignerService/"


def peak_mib(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) >> 10


def dropped(server, reason):
    return server.metric("isosign_connections_dropped_total", reason=reason)


def refused(server, reason):
    return server.metric("isosign_refusals_total", reason=reason)


def with_many_versions(api, client, versions):
    """Makes the key "many", and gives a small request with a large reply."""
    client.create("many", "ecdsa-p256")
    for _ in range(versions - 1):
        client.rotate("many")
    request = api.GetPublicKeyRequest(key_name="many", all_versions=True)
    return SIGNER + "GetPublicKey", request.SerializeToString()


@pytest.fixture
def client(start_server, connect):
    """Of a server with little memory for transport. Afterwards it still signs."""
    client = connect(start_server("--transport-memory", 16))
    client.create("k")
    yield client
    assert client.sign("k") == connect(client.server).sign("k")
    assert peak_mib(client.server) < 200


def test_idle_connections_make_room_and_working_ones_stay(start_server, connect):
    server = start_server("--max-connections", 16)
    client = connect(server)
    client.create("k")
    idle = [connect_idle(server.address) for _ in range(100)]
    wait_for(lambda: sum(map(is_closed, idle)) == 85)
    assert not any(map(is_closed, idle[85:]))
    assert connect(server).sign("k") == client.sign("k")
    assert dropped(server, "connection_limit") == 86
    assert server.events("connection_dropped")[0]["address"] == "ipv4:127.0.0.2"
    assert server.metric("isosign_connections") <= 16


def test_a_caller_with_every_connection_gives_way_to_another(start_server, connect):
    server = start_server("--max-connections", 16)
    greedy = [RawClient(server.address) for _ in range(16)]
    for raw in greedy:
        raw.call(SIGNER + "ListAlgorithms", b"")
    wait_for(lambda: server.metric("isosign_requests_total") == 16)
    one_more = connect_idle(server.address)
    wait_for(lambda: is_closed(one_more))
    assert connect(server).health() == SERVING
    assert [is_closed(raw.socket) for raw in greedy] == [True] + [False] * 15


def test_the_connection_limit_leaves_descriptors_for_the_rest(start_server, bin_dir):
    under = ["--nofile=256:512", bin_dir / "isosignd"]
    server = start_server(*under, program="prlimit")
    assert server.settings["max_connections"] == 512 - 128


def test_the_port_works_again_after_a_shortage_of_descriptors(server, connect):
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    with connect_idle(server.address):
        wait_for(lambda: server.events("accept_failed"))
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, limits)
    assert connect(server).create("k").name == "k"
    assert server.metric("isosign_accept_failures_total") > 0


def test_idle_connections_do_not_stall_the_metrics(server):
    idle = [connect_idle(server.metrics_address) for _ in range(100)]
    idle[-1].sendall(b"GET /metr")
    assert dropped(server, "metrics_connection_limit") >= 100 - 32
    assert is_closed(idle[0]) and not is_closed(idle[-1])


def test_both_ports_and_the_callers_name_may_be_ipv6(start_server, connect, tmp_path):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("needs IPv6 on loopback")
    audit, policy = AuditLog(tmp_path), tmp_path / "policy"
    policy.write_text("ipv6:[::1] all *")
    ports = ["--listen", "[::1]:0", "--metrics-listen", "[::1]:0"]
    server = start_server(*ports, "--policy", policy, *audit.flags)
    client = connect(server)
    client.create("k")
    assert audit.news()[0]["caller"] == "ipv6:[::1]"
    assert server.metric("isosign_connections") == 1


def test_stalled_uploads_are_refused(client):
    links = [RawClient(client.server.address) for _ in range(60)]
    for raw in links:
        raw.upload(SIGNER + "Sign", 4 * MIB, 3 * MIB)
    wait_for(lambda: refused(client.server, "transport_memory") >= 50)
    wait_for(lambda: client.server.metric("isosign_transport_memory_bytes") > 0)
    assert client.server.metric("isosign_transport_memory_bytes") <= 16 * MIB
    assert client.verifies("k", client.sign("k", 0, bytes(MIB)), 0, bytes(MIB))


@pytest.mark.parametrize("path", [SIGNER + "Sign", HEALTH + "Check", REFLECTION])
def test_a_request_that_never_ends_is_cut_off(client, path):
    assert not RawClient(client.server.address).upload(path, 2**31, 1000 * MIB)


def test_whole_requests_do_not_add_up_to_an_upload(api, client):
    """A proof that waits for its move is counted with the bytes that came since."""
    moves = queue.Queue()
    proof = client.stubs["Confirm"](iter(moves.get, None), timeout=PATIENCE)
    for _ in range(100):
        client.sign("k", message=bytes(MIB))
    assert not proof.done()
    moves.put(None)


def test_unread_replies_cost_the_connection(api, client):
    raw = RawClient(client.server.address)
    raw.repeat(2000, raw.call, *with_many_versions(api, client, 100))
    wait_for(lambda: dropped(client.server, "transport_memory") == 1)
    wait_for(lambda: client.server.metric("isosign_connections") == 1)


@pytest.mark.parametrize("path", [SIGNER + "Sign", SIGNER + "Confirm", REFLECTION])
def test_silent_calls_are_refused(client, path):
    raw = RawClient(client.server.address)
    raw.repeat(700, raw.start, path)
    raw.stream = 1
    while raw.read_frame():
        pass
    assert refused(client.server, "open_proofs") == 0


def test_health_watchers_are_counted(client):
    raw = RawClient(client.server.address)
    raw.repeat(512, raw.call, HEALTH + "Watch", text_field(1, ""))
    wait_for(lambda: client.server.metric("isosign_transport_memory_bytes") == 12 * MIB)


def test_a_caller_with_no_grant_holds_no_proof(start_server, connect, tmp_path):
    authority, policy = Authority(), tmp_path / "policy"
    policy.write_text(f"{DOMAIN}alice all *\n{DOMAIN}bob sign *")
    flags = ["--policy", policy, "--max-open-proofs", 1]
    server = start_server(*authority.server_flags(tmp_path), *flags)
    alice, bob = (
        connect(server, authority.credentials(uri(name))) for name in ["alice", "bob"]
    )
    alice.create("u", "chaum-p256")
    claim, moves = ["u", alice.public_key("u"), alice.sign("u")], queue.Queue()
    silent = bob.stubs["Confirm"](iter(moves.get, None), timeout=PATIENCE)
    assert code_of(bob.proves, "Confirm", *claim) == "PERMISSION_DENIED"
    assert alice.proves("Confirm", *claim) and not silent.done()
    moves.put(None)


def test_older_versions_are_tried_only_when_the_newest_fails(server, connect):
    client = connect(server)
    client.create("k")
    oldest = client.sign("k")
    for _ in range(4):
        client.rotate("k")
    for signature, valid, total in [
        (client.sign("k"), True, 0),
        (oldest, True, 4),
        (bytes(64), False, 8),
    ]:
        assert client.verifies("k", signature) == valid
        assert server.metric("isosign_extra_verifications_total") == total


def test_denied_calls_cannot_roll_the_history_away(start_server, connect, tmp_path):
    audit, policy = AuditLog(tmp_path), tmp_path / "policy"
    policy.write_text("ipv4:127.0.0.1 all k")
    small = ["--audit-log-size", 1, "--audit-log-files", 1]
    client = connect(start_server(*audit.flags, *small, "--policy", policy))
    client.create("k")
    history = audit.news()
    names = ["forbidden" * 14, "not a name"] * 500
    for _ in range(20):
        client.BatchSign(requests=[{"key_name": n, "message": MESSAGE} for n in names])
    client.sign("k")

    audit.seen = 0
    lines = audit.news()
    assert lines[:2] == history and lines[-1]["outcome"] == "OK"
    assert audit.path.stat().st_size < MIB / 10
    diverted = client.server.metric("isosign_audit_lines_diverted_total")
    assert len(lines) - 3 + diverted == 20_000
    side = read_lines(tmp_path / "audit.log.denied")
    assert {line["outcome"] for line in side} <= {
        "PERMISSION_DENIED",
        "INVALID_ARGUMENT",
    }
    assert len(list(tmp_path.glob("audit.log*"))) == 3


@pytest.mark.deep
def test_all_of_it_at_once_fits_in_a_gibibyte(api, start_server, connect, tmp_path):
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2
    )
    server = start_server(*AuditLog(tmp_path).flags)
    client = connect(server)
    client.create("k")
    client.create("slow", "isopok-p434-ed25519")
    large_reply = with_many_versions(api, client, 500)
    slow = api.SignRequest(key_name="slow", message=MESSAGE).SerializeToString()
    held = []

    def links(count):
        for _ in range(count):
            held.append(raw := RawClient(server.address))
            yield raw

    def hold_idle(address, count):
        held.extend(connect_idle(address) for _ in range(count))

    def repeat(connections, count, action, *arguments):
        for raw in links(connections):
            raw.repeat(count, getattr(raw, action), *arguments)

    troubles = [
        lambda: hold_idle(server.address, 3000),
        lambda: hold_idle(server.metrics_address, 200),
        lambda: repeat(300, 1, "upload", SIGNER + "Sign", 4 * MIB, 4_000_000),
        lambda: repeat(10, 4000, "call", *large_reply),
        lambda: repeat(5, 4000, "start", SIGNER + "Confirm"),
        lambda: repeat(5, 4000, "call", HEALTH + "Watch", b""),
        lambda: repeat(1, 2000, "call", SIGNER + "Sign", slow),
    ]
    at_once(lambda trouble: trouble(), troubles)
    assert client.verifies("k", connect(server).sign("k"))
    print(f"The server held at most {peak_mib(server)} MiB.")
    assert peak_mib(server) < 900
