"""The CLI with a server: keys, signatures and proofs."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from support.cli_runner import Cli, cli_fixture, offline_fixture, openssl  # noqa: F401


def sign_with_new_key(cli, algorithm, flags=""):
    cli(f"key create k --algorithm {algorithm}")
    cli("key public k --out k.pem")
    return cli.json(f"sign k message --out sig {flags}")


def test_global_flags_go_anywhere(offline, server):
    at = f"--server {server.address}"
    for command in (f"{at} --json key list", f"key {at} list --json"):
        assert json.loads(offline(command)) == {"keys": []}
    env = {"ISOSIGN_SERVER": server.address}
    assert offline("health", env=env).startswith("SERVING")
    assert offline.json(f"health {at}", env={"ISOSIGN_SERVER": "nonsense"})["serving"]


def test_the_life_of_a_key(cli):
    listed = cli.json("algorithms")["algorithms"]
    (default,) = (item["algorithm"] for item in listed if item["is_default"])
    assert f"{default} (default)" in cli("algorithms")
    assert cli.json("key create k")["algorithm"] == default
    assert cli.json("key create k", exits=2)["error"]["code"] == "ALREADY_EXISTS"
    assert cli.json("key rotate k --expected-version 1")["current_version"] == 2
    cli.fails("key rotate k --expected-version 1")

    versions = cli.json("key show k")["versions"]
    fingerprints = [version["fingerprint"] for version in versions]
    assert len(set(fingerprints)) == 2 and fingerprints[0] in cli("key show k")
    exported = cli.json("key public k --all --out k.pem")["versions"]
    assert [version["fingerprint"] for version in exported] == fingerprints[::-1]
    assert cli("key list").splitlines()[1].split()[:2] == ["k", default]
    assert cli.json("key show absent", exits=2)["error"]["code"] == "NOT_FOUND"


@pytest.mark.parametrize(
    "algorithm, check",
    [
        ("ed25519", "pkeyutl -verify -pubin -inkey k.pem -rawin -sigfile sig -in"),
        ("ecdsa-p256", "dgst -sha256 -verify k.pem -signature sig"),
    ],
)
def test_openssl_verifies_our_signatures(cli, algorithm, check):
    sign_with_new_key(cli, algorithm)
    cli("key rotate k")
    cli("key public k --all --out k.pem")
    openssl(f"{check} message", exits=1)
    cli("sign k message --out sig")
    openssl(f"{check} message")
    openssl(f"{check} other", exits=1)


@pytest.mark.parametrize("verify", ["verify k", "verify --public-key k.pem"])
def test_a_verdict_names_the_version_that_signed(cli, verify):
    sign_with_new_key(cli, "ecdsa-p256")
    cli("key rotate k")
    cli("key public k --all --out k.pem")
    expected = 'VALID: key k, version 1, context "" (ecdsa-p256, standard)\n'
    assert cli(f"{verify} message sig") == expected
    cli(f"{verify} message sig --version 2", exits=1)
    assert "version" in cli.fails(f"{verify} message sig --version 3")
    assert cli.json(f"{verify} other sig", exits=1)["key_version"] is None
    cli(f"{verify} message /dev/zero", exits=1)
    cli("sign k other --version 1 --out sig")
    assert cli(f"{verify} other sig") == expected


def test_pipes_carry_only_data(cli):
    cli("key create k --algorithm ed25519")
    signed = cli.run("sign k - --out - --json", stdin=b"pay 10\n")
    assert len(signed.stdout) == json.loads(signed.stderr)["signature_size"] == 64
    cli("verify k message -", stdin=signed.stdout)
    assert cli.run("key public k --out -").stdout.endswith(b"END PUBLIC KEY-----\n")
    refused = cli.fails("sign absent message --out - --json")
    assert json.loads(refused)["error"]["code"] == "NOT_FOUND"


def test_the_limit_on_a_message_is_exact(cli):
    cli("key create k --algorithm ed25519")
    for size in (0, 4 << 20):
        os.truncate("message", size)
        cli("sign k message --out sig")
        cli("verify k message sig")
    os.truncate("message", (4 << 20) + 1)
    assert "checksum list" in cli.fails("sign k message --out sig")


def test_a_failed_write_keeps_the_old_file(cli):
    ten_bytes = "env --ignore-signal=XFSZ prlimit --fsize=10"
    cli("key create k --algorithm ed25519")
    error = cli.fails("sign k message --out other", under=ten_bytes)
    assert "cannot write other" in error
    assert Path("other").read_bytes() == b"pay 99\n"
    assert sorted(os.listdir()) == ["message", "other"]


def test_a_link_is_followed(cli):
    cli("key create k --algorithm ed25519")
    os.symlink("other", "link")
    cli("sign k message --out link")
    assert os.path.islink("link") and os.path.getsize("other") == 64


@pytest.mark.parametrize("algorithm", ["chaum-p256", "sius-p764"])
def test_confirm_and_disavow(cli, algorithm):
    def outcome(command, exits):
        flags = "--public-key k.pem --allow-broken"
        result = cli.json(f"{command} {flags}", exits=exits)
        assert result[command.split()[0] + "ed"] == (exits == 0)
        assert (result["key_version"], result["algorithm"]) == (1, algorithm)
        return result["outcome"]

    sign_with_new_key(cli, algorithm, "--context shop")
    assert outcome("confirm k message sig --context shop", 0) == "proved"
    assert outcome("disavow k message sig --context shop", 1) == "declined"
    assert outcome("confirm k other sig --context shop", 1) == "declined"
    assert outcome("disavow k message sig", 0) == "proved"
    # The size and the first byte are right, but a coordinate is out of range.
    Path("junk").write_bytes(b"\x02".ljust(os.path.getsize("sig"), b"\xff"))
    assert outcome("confirm k message junk", 1) == "plainly_false"
    assert outcome("disavow k message junk", 0) == "plainly_false"


def test_proofs_over_several_versions(cli):
    sign_with_new_key(cli, "chaum-p256")
    cli("key rotate k")
    cli("key public k --all --out k.pem")
    key = "--public-key k.pem"
    assert "CONFIRMED: key k, version 1," in cli(f"confirm k message sig {key}")
    assert "DISAVOWED: key k, versions 1 2," in cli(f"disavow k other sig {key}")
    refused = cli(f"disavow k message sig {key}", exits=1)
    assert "NOT DISAVOWED: key k, version 1," in refused and "declined" in refused
    cli(f"confirm k message sig {key} --version 2", exits=1)


def test_a_wrong_proof_is_told_from_a_refusal(cli, bin_dir, api):
    class Bluffer(api.SignerServiceServicer):
        def Confirm(self, moves, context):
            next(moves)
            yield api.ConfirmResponse(commitment={"commitment": b"trust"})
            next(moves)
            yield api.ConfirmResponse(response={"response": b"me"})

    sign_with_new_key(cli, "chaum-p256")
    bluffer = grpc.server(ThreadPoolExecutor(1))
    api.add_SignerServiceServicer_to_server(Bluffer(), bluffer)
    address = "127.0.0.1:%d" % bluffer.add_insecure_port("127.0.0.1:0")
    bluffer.start()
    try:
        confirm = f"confirm k message sig --public-key k.pem --server {address}"
        output = Cli(bin_dir / "isosign")(confirm, exits=1)
    finally:
        bluffer.stop(0).wait()
    assert output.startswith("NOT CONFIRMED") and "the proof was wrong" in output


def test_the_wrong_command_points_to_the_right_one(cli):
    sign_with_new_key(cli, "chaum-p256")
    for key in ("k", "--public-key k.pem"):
        assert "isosign confirm" in cli.fails(f"verify {key} message sig")
    cli("key create e --algorithm ed25519")
    cli("key public e --out e.pem")
    assert "isosign verify" in cli.fails("disavow e message sig --public-key e.pem")


def test_a_broken_algorithm_is_gated_and_labelled(cli):
    signed = sign_with_new_key(cli, "yoo-p751", "--context a")
    assert signed["security_status"] == "broken" and signed["warnings"]
    assert "BEGIN ISOSIGN PUBLIC KEY" in Path("k.pem").read_text()
    assert "(yoo-p751, broken)" in cli("verify k message sig --context a")
    cli("key rotate k")
    cli("key public k --all --out k.pem")

    offline = "verify --public-key k.pem message sig"
    assert "--allow-broken" in cli.fails(f"{offline} --context a")
    assert "--allow-broken" in cli.fails("speed --algorithm yoo-p751")
    assert "is broken" in cli(f"{offline} --context a --allow-broken")
    invalid = cli.json(f"{offline} --context b --allow-broken", exits=1)
    assert (invalid["key_version"], invalid["context"]) == (1, "b")


def test_the_clis_flag_does_not_unlock_the_server(offline, start_server):
    first = start_server("--allow-broken")
    offline(f"key create k --algorithm yoo-p751 --server {first.address}")
    first.stop()
    sign = f"sign k message --out sig --allow-broken --server {start_server().address}"
    assert "--allow-broken, which the server was not given" in offline.fails(sign)
