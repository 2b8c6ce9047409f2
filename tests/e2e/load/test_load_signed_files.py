"""isosign-load --signed-files: Verify with keys that the server does not hold."""

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from support.load_support import create_keys, run_load, tampering_proxy

TWENTY_CALLS = "--rate 100 --duration 200ms --warmup 0"


@pytest.fixture
def folder(tmp_path):
    """Two signed files: `bare` has a bare key, and `pem` a PEM file."""
    folder = tmp_path / "signed"
    folder.mkdir()
    for name, form in [
        ("bare", (Encoding.Raw, PublicFormat.Raw)),
        ("pem", (Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)),
    ]:
        key = ed25519.Ed25519PrivateKey.generate()
        (folder / name).write_bytes(name.encode())
        (folder / f"{name}.pub").write_bytes(key.public_key().public_bytes(*form))
        (folder / f"{name}.sig").write_bytes(key.sign(name.encode()))
    return folder


def test_each_key_is_supplied_and_each_verdict_checked(bin_dir, server, folder):
    flags = f"{TWENTY_CALLS} --algorithm ed25519 --metrics {server.metrics_address}"
    run = run_load(bin_dir, server.address, flags, "--signed-files", folder)
    assert run.code == 0, run.text
    assert run.report["checked"] == dict(
        signatures=0, proofs=0, verdicts=20, verdicts_meant_to_fail=2
    )
    assert [key["name"] for key in run.report["settings"]["keys"]] == ["bare", "pem"]
    assert server.metric("isosign_key_loads_total", kind="supplied") == 2
    spent = run.report["batching"]["server_cpu_seconds"]
    assert 0 <= spent < server.metric("process_cpu_seconds_total")


def test_they_mix_with_the_servers_own_keys(api, bin_dir, server, folder):
    create_keys(api, server, k="ecdsa-p256")
    flags = f"{TWENTY_CALLS} --algorithm ed25519 --key k --op sign=1,verify=3"
    run = run_load(bin_dir, server.address, flags, "--signed-files", folder)
    assert run.code == 0, run.text
    assert {(o["op"], o["algorithm"]): o["ok"] for o in run.report["operations"]} == {
        ("sign", "ecdsa-p256"): 5,
        ("verify", "ecdsa-p256"): 5,
        ("verify", "ed25519"): 10,
    }


@pytest.mark.parametrize(
    "field, value, cause",
    [("algorithm", "ecdsa-p256", "did not echo"), ("verdict", 2, "did not accept")],
)
def test_a_wrong_answer_is_caught(api, bin_dir, server, folder, field, value, cause):
    flags = f"{TWENTY_CALLS} --algorithm ed25519"
    with tampering_proxy(
        api, server, Verify=lambda reply, _: setattr(reply, field, value)
    ) as address:
        run = run_load(bin_dir, address, flags, "--signed-files", folder)
    assert run.code == 1 and cause in run.text


def test_a_bad_folder_is_named_before_any_load(bin_dir, server, folder, tmp_path):
    def refusal(flags="--algorithm ed25519", path=folder):
        run = run_load(bin_dir, server.address, flags, "--signed-files", path)
        assert run.code == 2, run.text
        return run.text

    assert "bare.pub: " in refusal("") and "name its algorithm" in refusal("")
    assert "needs --op verify" in refusal("--op sign")
    assert "sign needs a --key" in refusal("--algorithm ed25519 --op sign,verify")
    assert "cannot read" in refusal(path=tmp_path / "absent")
    assert "no file named *.sig" in refusal(path=tmp_path)
    (folder / "pem").write_text("changed")
    assert "pem.sig is invalid" in refusal()
    (folder / "bare.pub").unlink()
    assert "cannot read" in refusal()
    assert server.metric("isosign_requests_total", method="Verify") == 0
