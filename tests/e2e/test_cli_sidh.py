"""`isosign sidh`, against itself and against SIKE's known answers."""

import hashlib
import os
import pty
from pathlib import Path

import pytest
from cli_runner import offline_fixture  # noqa: F401

VECTORS = os.environ.get("ISOSIGN_VECTORS")
PRIMES = ["p434", "p503", "p610", "p751"]
ALICE = "--allow-broken --prime p434 --side alice"


@pytest.mark.parametrize("prime", PRIMES)
def test_both_sides_agree(offline, prime):
    def step(name, side, files):
        flags = f"--allow-broken --prime {prime} --side {side}"
        assert "is broken" in offline(f"sidh {name} {flags} {files}")

    for side in ("alice", "bob"):
        step("keygen", side, f"--out {side}")
        step("public", side, f"{side} --out {side}.public")
    step("agree", "alice", "alice bob.public --out a")
    step("agree", "bob", "bob alice.public --out b")
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert 3 * os.path.getsize("a") == os.path.getsize("bob.public")
    assert {os.stat(name).st_mode & 0o777 for name in ("alice", "a")} == {0o600}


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
