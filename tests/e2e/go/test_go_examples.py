"""examples/go and grpcurl. They need Go and its modules, so .ci/run runs them."""

import base64
import json
import os
import subprocess
from pathlib import Path

import pytest
from support.cli_runner import Cli, offline_fixture  # noqa: F401
from support.example_site import site_fixture  # noqa: F401

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/go"
GRPCURL = "github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.8.9"


@pytest.fixture(scope="session")
def tools(tmp_path_factory):
    """A folder with the programs backend, prove and grpcurl."""
    folder = tmp_path_factory.mktemp("go")
    options = {"cwd": EXAMPLES, "env": {**os.environ, "GOBIN": folder}, "check": True}
    subprocess.run([EXAMPLES / "generate"], **options)
    for package in ["./cmd/...", GRPCURL]:
        subprocess.run(["go", "install", package], **options)
    return folder


def test_the_go_modules_own_tests_pass(tools):
    assert subprocess.run(["go", "test", "./..."], cwd=EXAMPLES).returncode == 0


def test_the_backend_signs_and_verifies_over_mutual_tls(site, tools):
    site.check_backend(site.program(tools / "backend"))


def test_the_verifier_agrees_with_the_cli_across_a_rotation(site, tools):
    site.cli("key create shop/receipts --algorithm chaum-p256")
    site.cli("sign shop/receipts message --out sig --context till")
    site.cli("key rotate shop/receipts")
    site.cli("key public shop/receipts --all --out k.pem")
    Path("junk").write_bytes(b"\x02" + b"\xff" * 32)
    prove = site.program(tools / "prove", "--public-key=k.pem")
    Path("saved").write_bytes(Path("sig").read_bytes() + b"\n")
    assert "33 bytes" in prove.fails("disavow shop/receipts message saved")

    for verb, files, context, exits, outcomes in [
        ("confirm", "message sig", "till", 0, "declined proved"),
        ("disavow", "message sig", "till", 1, "proved declined"),
        ("confirm", "other sig", "till", 1, "declined declined"),
        ("disavow", "other sig", "till", 0, "proved proved"),
        ("disavow", "message sig", "desk", 0, "proved proved"),
        ("confirm", "message junk", "till", 1, "plainly_false plainly_false"),
    ]:
        claim, flag = f"{verb} shop/receipts {files}", f"--context={context}"
        assert prove(f"{flag} {claim}", exits=exits).split() == outcomes.split()
        site.cli(f"{claim} {flag} --public-key=k.pem", exits=exits)
    assert "NotFound" in prove.fails("confirm shop/absent message sig")


def test_grpcurl_signs_and_verifies_by_reflection(site, tools):
    grpcurl = Cli(tools / "grpcurl")
    files = {"cert": "alice.crt", "key": "alice.key", "cacert": "ca.crt"}
    grpcurl.command += [f"-{flag}={site.certs / name}" for flag, name in files.items()]

    def call(method, **request):
        body = json.dumps(request)
        return json.loads(grpcurl("-d", body, site.server.address, method))

    assert "isosign.v1.SignerService" in grpcurl(f"{site.server.address} list")
    assert call("grpc.health.v1.Health/Check") == {"status": "SERVING"}
    call("isosign.v1.KeyService/CreateKey", key_name="shop/orders")
    order = {"key_name": "shop/orders", "message": "cGF5IDEwCg=="}
    signature = call("isosign.v1.SignerService/Sign", **order)["signature"]
    reply = call("isosign.v1.SignerService/Verify", **order, signature=signature)
    assert reply["verdict"] == "VERDICT_VALID"
    Path("sig").write_bytes(base64.b64decode(signature))
    site.cli("verify shop/orders message sig")
