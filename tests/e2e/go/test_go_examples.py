"""The programs in sdk/go/examples, built outside the checkout."""

import base64
import contextlib
import http.client
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support.go_site import SDK, run, site_fixture, start_module  # noqa: F401
from support.cli_runner import PATIENCE, Cli, offline_fixture, openssl  # noqa: F401


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """A folder with the programs."""
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(SDK / "examples", folder, dirs_exist_ok=True)
    start_module(folder)
    run("go", "build", "-o", "bin/", "./...", cwd=folder)
    return folder / "bin"


@contextlib.contextmanager
def running(*command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def receiver(site, examples):
    """The address of a receiver that trusts the key shop/hooks."""
    site.cli("key create shop/hooks --algorithm sqisign-p324-ed25519")
    site.cli("key public shop/hooks --all --out hooks.pem")
    with running(examples / "webhook-receiver", "hooks.pem") as process:
        yield process.stdout.readline().strip()


@pytest.mark.parametrize("name", ["webhook-sender", "webhook-receiver"])
def test_each_end_of_a_webhook_has_under_30_lines(name):
    (source,) = (SDK / "examples" / name).iterdir()
    assert len(source.read_text().splitlines()) < 30


def test_webhooks_follow_a_rotation_once_it_is_published(site, examples, receiver):
    url = f"http://{receiver}/"
    with running(examples / "webhook-sender", "shop/hooks", url) as sender:

        def send(line):
            print(line, file=sender.stdin)
            return int(sender.stdout.readline())

        assert [send("paid"), send(""), send("x" * 2**20)] == [204, 204, 204]
        assert send("x" * (2**20 + 1)) == 401
        site.cli("key rotate shop/hooks")
        assert send("paid") == 401
        site.cli("key public shop/hooks --all --out hooks.pem")
        assert send("paid") == 204
        sender.stdin.close()
        assert sender.wait(PATIENCE) == 0


def test_the_receiver_needs_no_server_and_refuses_the_rest(site, receiver):
    def sign(flags):
        site.cli(f"sign shop/hooks message --out sig {flags}")
        return {"X-Signature": base64.b64encode(Path("sig").read_bytes())}

    def send(method, file, headers):
        connection = http.client.HTTPConnection(receiver, timeout=PATIENCE)
        with contextlib.closing(connection):
            connection.request(method, "/", Path(file).read_bytes(), headers)
            return connection.getresponse().status

    valid, no_context = sign("--context webhook"), sign("")
    site.server.stop()
    assert send("POST", "message", valid) == 204
    assert send("POST", "other", valid) == 401
    assert send("PUT", "message", valid) == 401
    assert send("POST", "message", no_context) == 401
    assert send("POST", "message", {}) == 401


def test_the_sender_stops_when_it_cannot_sign(examples, receiver):
    sender = Cli(examples / "webhook-sender")
    output = sender(f"bank http://{receiver}/", stdin=b"paid\n", exits=1)
    assert "PermissionDenied" in output


def test_the_jwt_example_issues_a_token_that_the_cli_verifies(site, examples):
    def decode(part):
        return base64.urlsafe_b64decode(part + "==")

    site.cli("key create shop/tokens --algorithm ecdsa-p256")
    token = Cli(examples / "jwt")("shop/tokens alice").strip()
    header, claims, signature = token.split(".")
    assert json.loads(decode(claims))["sub"] == "alice"
    Path("signed").write_text(f"{header}.{claims}")
    Path("sig").write_bytes(decode(signature))
    site.cli("verify shop/tokens signed sig --signature-format p1363")


@pytest.mark.parametrize(
    "ca, host", [("ecdsa-p256", "ed25519"), ("ed25519", "ecdsa-p256")]
)
def test_openssl_accepts_the_request_and_the_certificate(site, examples, ca, host):
    site.cli(f"key create shop/ca --algorithm {ca}")
    site.cli(f"key create shop/host --algorithm {host}")
    Cli(examples / "ca")("shop/ca shop/host shop.test")

    assert "verify OK" in openssl("req -verify -noout -in host.csr")
    checks = "-x509_strict -check_ss_sig -purpose sslserver -verify_hostname shop.test"
    assert openssl(f"verify {checks} -CAfile ca.crt host.crt") == "host.crt: OK\n"
    for name in ["ca", "host"]:
        site.cli(f"key public shop/{name} --out key.pem")
        certified = openssl(f"x509 -pubkey -noout -in {name}.crt")
        assert certified in Path("key.pem").read_text()
