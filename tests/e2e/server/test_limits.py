"""Far past each limit, under a cap on memory and CPU time: a clear refusal."""

import subprocess
from pathlib import Path

import grpc
import pytest
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401
from support.rpc_client import HEALTH, SERVING, status_of
from support.waiting import PATIENCE

MIB = 1 << 20
SIGNER, STORE = "/isosign.v1.SignerService/", "/isosign.v1.StoreService/"
CAP = f"prlimit --data={512 * MIB} --cpu=20"


def peak(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) << 10


@pytest.fixture
def client(server, connect):
    """After the test, the server has stayed small and still works."""
    client = connect(server)
    client.create("k")
    client.create("context", "chaum-p256")
    subprocess.run([*CAP.split(), f"--pid={server.process.pid}"], check=True)
    yield client
    assert peak(server) < 100 * MIB
    assert client.verifies("k", client.sign("k"))


def nested(number, body):
    """A protobuf field that holds `body`."""
    length, size = b"", len(body)
    while size >= 128:
        length, size = length + bytes([size % 128 | 128]), size // 128
    return bytes([number << 3 | 2]) + length + bytes([size]) + body


def test_each_field_has_its_limit(client):
    item = {"key_name": "k", "message": b"m"}
    huge = bytes(4 * MIB + 1)
    for rpc, fields, words in [
        ("Sign", {**item, "key_name": "k" * 4 * MIB}, "1 to 128"),
        ("Sign", {**item, "message": huge}, "4 MiB"),
        ("Sign", {**item, "key_name": "context", "context": huge}, "255"),
        ("Sign", {"key_name": "context", "digest": {"sha512": huge}}, "64"),
        ("Verify", {"public_key": huge, "message": b"m"}, "public key"),
        ("CreateKey", {"key_name": "n", "algorithm": "a" * 4 * MIB}, "algorithm"),
        ("BatchSign", {"requests": [item] * 10_000}, "1000"),
        ("BatchVerify", {"requests": [item] * 10_000}, "1000"),
        ("ListKeys", {"page_token": "t" * 4 * MIB}, "token"),
        ("Backup", {"page_token": "t" * 4 * MIB}, "token"),
        ("Restore", {"page": {"keys": [{"name": "k"}] * 2_560}}, "256"),
    ]:
        code, message = status_of(client.call, rpc, **fields)
        assert code == "INVALID_ARGUMENT" and words in message, (rpc, message)
        assert len(message) < 1024
    assert not client.verifies("k", huge)


def test_a_request_far_over_the_limit_is_refused(client):
    """gRPC receives the whole request before it checks the size.

    That takes most of the memory that the fixture allows, so this case has a server
    to itself.
    """
    code, message = status_of(client.sign, "k", message=bytes(50 * MIB))
    assert code == "RESOURCE_EXHAUSTED" and "larger than max" in message


@pytest.mark.parametrize(
    "path, body",
    [
        (SIGNER + "BatchSign", b"\x0a\x00" * 2 * MIB),
        (SIGNER + "BatchVerify", nested(1, b"\x7a\x00" * 2 * MIB)),
        (SIGNER + "Sign", b"\x7a\x00" * 2 * MIB),
        (SIGNER + "Sign", b"\x7b\x7c" * 2 * MIB),
        (SIGNER + "Confirm", nested(1, b"\x7a\x00" * 2 * MIB)),
        (STORE + "Restore", nested(1, b"\x12\x00" * 2 * MIB)),
        (STORE + "Restore", nested(1, nested(2, b"\x1a\x00" * 2 * MIB))),
        (STORE + "Restore", nested(1, b"\x12\x00" * 2 * MIB)[:-1]),
    ],
    ids=lambda value: value if isinstance(value, str) else value[:6].hex(),
)
def test_millions_of_empty_fields_are_refused_unparsed(client, path, body):
    call = client.channel.unary_unary(path)
    code, message = status_of(call, body, timeout=PATIENCE)
    assert code == "INVALID_ARGUMENT" and "more than 100000 fields" in message


@pytest.mark.parametrize("how", [grpc.Compression.Gzip, grpc.Compression.Deflate])
def test_a_compressed_request_inflates_only_to_the_limit(api, client, how):
    message = bytes(4 * MIB)
    request = api.SignRequest(key_name="k", message=message)
    signature = client.stubs["Sign"](request, compression=how).signature
    assert client.verifies("k", signature, message=message)
    for path in [SIGNER + "Sign", HEALTH + "Check"]:
        call = client.channel.unary_unary(path)
        code, why = status_of(call, bytes(128 * MIB), compression=how)
        assert code == "RESOURCE_EXHAUSTED" and "larger than max" in why
    assert client.health() == SERVING


def test_an_endless_file_is_refused(cli):
    cli("key create k --algorithm ed25519")
    cli("key public k --out k.pem")
    cli("sign k message --out sig")
    sidh = "--allow-broken sidh public --prime p434 --side alice"
    tls = "--tls-cert /dev/zero --tls-key /dev/zero --tls-ca /dev/zero"
    for words, cause in [
        ("sign k /dev/zero --out no", "4 MiB"),
        ("verify --public-key /dev/zero message sig", "16 MiB"),
        ("store restore /dev/zero", "not a backup"),
        (f"{sidh} /dev/zero --out no", "/dev/zero"),
        (f"health {tls}", "1 MiB"),
    ]:
        assert cause in cli.fails(words, under=CAP), words
    for words in ["verify k", "verify --public-key k.pem"]:
        assert "INVALID" in cli(f"{words} message /dev/zero", exits=1, under=CAP)
    assert not Path("no").exists()


@pytest.mark.parametrize("flag", ["--config", "--policy", "--master-key-file"])
def test_the_server_refuses_an_endless_file(start_server, flag):
    server = start_server(flag, "/dev/zero", wait=False)
    assert server.process.wait(PATIENCE) in (1, 2)
    assert "1 MiB" in server.log_path.read_text()
