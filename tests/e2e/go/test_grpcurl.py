"""grpcurl, which knows the API only by reflection."""

import base64
import json
from pathlib import Path

from support.go_site import run, site_fixture  # noqa: F401
from support.cli_runner import Cli, offline_fixture  # noqa: F401

GRPCURL = "github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.8.9"


def test_grpcurl_signs_and_verifies_by_reflection(site, tmp_path):
    run("go", "install", GRPCURL, cwd=tmp_path, GOBIN=tmp_path)
    grpcurl = Cli(tmp_path / "grpcurl")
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
