"""`isosign sidh`, against itself and SIKE's known answers; and SIDH-sign."""

import hashlib
import os
import pty
from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401

VECTORS = os.environ.get("ISOSIGN_VECTORS")
PRIMES = ["p434", "p503", "p610", "p751"]
ALICE = "--allow-broken --prime p434 --side alice"


def exchange(offline, prime, form=""):
    """Leaves the files alice, bob, alice.public and bob.public; gives the result."""

    def step(name, side, files):
        flags = f"--allow-broken --prime {prime} --side {side} {form}"
        assert "is broken" in offline(f"sidh {name} {flags} {files}")

    for side in ("alice", "bob"):
        step("keygen", side, f"--force --out {side}")
        step("public", side, f"{side} --out {side}.public")
    for side, peer in (("alice", "bob"), ("bob", "alice")):
        step("validate", side, f"{peer}.public")
        step("agree", side, f"{side} {peer}.public --out {side}.shared")
    assert Path("alice.shared").read_bytes() == Path("bob.shared").read_bytes()
    modes = {os.stat(name).st_mode & 0o777 for name in ("alice", "alice.shared")}
    assert modes == {0o600}
    return Path("alice.shared").read_bytes()


@pytest.mark.parametrize("prime", PRIMES)
def test_both_sides_agree(offline, prime):
    assert 3 * len(exchange(offline, prime)) == os.path.getsize("bob.public")


@pytest.mark.parametrize("prime", PRIMES)
def test_compressed_keys_give_the_plain_result(offline, prime):
    shared = exchange(offline, prime, "--compressed")
    flags = f"--allow-broken --prime {prime} --side"
    offline(f"sidh public {flags} bob bob --out plain")
    assert os.path.getsize("bob.public") < 0.6 * os.path.getsize("plain")
    assert offline.run(f"sidh agree {flags} alice alice plain --out -").stdout == shared

    damaged = bytearray(Path("bob.public").read_bytes())
    damaged[0] ^= 1
    Path("damaged").write_bytes(damaged)
    for peer in ("damaged", "plain"):
        alice = f"{flags} alice --compressed"
        assert "INVALID" in offline(f"sidh validate {alice} {peer}", exits=1)
        offline.fails(f"sidh agree {alice} alice {peer} --out x")


def test_the_hybrid(offline):
    assert len(exchange(offline, "p751", "--hybrid")) == 282
    assert os.path.getsize("alice.public") == os.path.getsize("bob.public") == 658
    alice = "--allow-broken --prime p751 --side alice --hybrid"
    peer = Path("bob.public").read_bytes()[:564] + bytes(94)
    assert "low order" in offline(f"sidh validate {alice} -", stdin=peer, exits=1)
    assert "p751 only" in offline.fails(f"sidh keygen {ALICE} --hybrid --out x")
    assert "excludes" in offline.fails(f"sidh keygen {alice} --compressed --out x")


def test_validation_names_the_fault_and_guards_agree(offline):
    exchange(offline, "p434")
    key = Path("bob.public").read_bytes()
    verdict = offline.json(f"sidh validate {ALICE} bob.public")
    assert (verdict["verdict"], verdict["form"]) == ("valid", "plain")
    faults = {
        "raw bytes": key + b"\n",
        "unreduced": b"\xff" * 330,
        "singular": (1).to_bytes(110, "little") * 3,
        "ordinary": bytes([key[0] ^ 1]) + key[1:],
        "our own side": Path("alice.public").read_bytes(),
        "above (0, 0)": key[110:220] + key[:110] + key[220:],
    }
    for fault, peer in faults.items():
        verdict = offline.json(f"sidh validate {ALICE} -", stdin=peer, exits=1)
        assert verdict["verdict"] == "invalid" and fault in verdict["reason"]
        assert fault in offline.fails(f"sidh agree {ALICE} alice - --out x", stdin=peer)
    assert not Path("x").exists()
    assert "missing" in offline.fails(f"sidh validate {ALICE} missing")


def test_validation_can_be_skipped(offline):
    exchange(offline, "p434")
    key = Path("bob.public").read_bytes()
    # With P and Q exchanged, the kernel is still of use if the secret is odd.
    peer = key[110:220] + key[:110] + key[220:]
    Path("odd").write_bytes((1).to_bytes(27, "little"))
    agree = f"sidh agree {ALICE} odd - --out x"
    assert "above (0, 0)" in offline.fails(agree, stdin=peer)
    offline(agree, "--skip-validation", stdin=peer)


def test_sidh_sign_through_the_server(cli):
    cli("key create study --algorithm sidh-sign-p434")
    cli("key public study --out study.pem")
    assert "is broken" in cli("sign study message --context c --out sig")
    assert os.path.getsize("sig") <= 70_400
    for verify in ("verify study", "verify --allow-broken --public-key study.pem"):
        cli(f"{verify} message sig --context c")
        cli(f"{verify} other sig --context c", exits=1)
        cli(f"{verify} message sig", exits=1)


@pytest.mark.skipif(not VECTORS, reason="ISOSIGN_VECTORS is not set")
@pytest.mark.parametrize("prime", PRIMES)
def test_decapsulates_a_sike_record(offline, prime):
    record = Path(VECTORS, "sike", f"{prime}.rsp").read_text().split("count = ")[1]
    fields = dict(line.split(" = ") for line in record.splitlines() if " = " in line)
    pk, sk, ct, ss = (bytes.fromhex(fields[name]) for name in ("pk", "sk", "ct", "ss"))
    key_size, message_size = len(pk), len(ct) - len(pk)
    Path("secret").write_bytes(sk[message_size:-key_size])
    bob = f"--allow-broken --prime {prime} --side bob secret"

    assert offline.run(f"sidh public {bob} --out -").stdout == pk
    j = offline.run(f"sidh agree {bob} - --out -", stdin=ct[:key_size]).stdout
    pad = hashlib.shake_256(j).digest(message_size)
    message = bytes(a ^ b for a, b in zip(pad, ct[key_size:]))
    assert hashlib.shake_256(message + ct).digest(len(ss)) == ss


def test_needs_allow_broken(offline):
    assert "--allow-broken" in offline.fails(
        "sidh keygen --prime p434 --side alice --out secret"
    )
    assert not Path("secret").exists()


def test_a_secret_replaces_nothing_silently(offline):
    assert "--force" in offline.fails(f"sidh keygen {ALICE} --out other")
    assert Path("other").read_bytes() == b"pay 99\n"
    assert "replaced" in offline(f"sidh keygen {ALICE} --out other --force")
    assert os.stat("other").st_mode & 0o777 == 0o600
    assert "would overwrite" in offline.fails(f"sidh public {ALICE} other --out other")
    assert sorted(os.listdir()) == ["message", "other"]


def test_a_secret_stays_off_the_terminal(offline):
    screen, terminal = pty.openpty()
    done = offline.run(f"sidh keygen {ALICE} --out -", stdout=terminal)
    os.close(screen)
    os.close(terminal)
    assert done.returncode == 2 and b"terminal" in done.stderr


def test_bad_files_are_named(offline):
    offline(f"sidh keygen {ALICE} --out secret")
    error = offline.fails(f"sidh public {ALICE} message --out x")
    assert "message: alice's p434 secret has 27 raw bytes, but this has 7" in error
    error = offline.fails(f"sidh agree {ALICE} secret /dev/zero --out x")
    assert "has 330 raw bytes, but this has more" in error
    for peer in (bytes(330), b"\xff" * 330):
        error = offline.fails(f"sidh agree {ALICE} secret - --out x", stdin=peer)
        assert "key" in error
    assert not Path("x").exists()
