"""The manual is enough to write a verifier of SQIsign, and the server obeys it."""

import importlib
import os
import sys
from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "tests/reference"))
reference = importlib.import_module("sqisign_verifier")

# This is read at import, because a fixture clears the variable for each test.
VECTORS = os.environ.get("ISOSIGN_VECTORS")
TOY = reference.Sqisign(c=5, f=10, bits=8, e=4)
TOY_LINES = (ROOT / "tests/sqisign/toy_refusals.txt").read_text("utf-8").splitlines()


def first_record(name):
    """The public key, the message and the signature of a level's first record."""
    path = Path(VECTORS, "sqisign", name.removeprefix("sqisign-") + ".rsp")
    record = {}
    for line in path.read_text("utf-8").splitlines():
        field, _, value = line.partition(" = ")
        record.setdefault(field, value)
    key, message, signed = (bytes.fromhex(record[f]) for f in ("pk", "msg", "sm"))
    return key, message, signed.removesuffix(message)


@pytest.mark.skipif(not VECTORS, reason="needs ISOSIGN_VECTORS")
@pytest.mark.parametrize("name", reference.ALGORITHMS)
def test_the_first_official_record(name):
    scheme = reference.ALGORITHMS[name]
    key, message, signature = first_record(name)
    assert scheme.refusal(key, message, signature) is None
    changed = bytes([message[0] ^ 1]) + message[1:]
    assert scheme.refusal(key, changed, signature) == "hash"


@pytest.mark.parametrize(
    "line",
    [line for line in TOY_LINES if not line.startswith("#")],
    ids=lambda line: line.split()[0],
)
def test_a_toy_signature_is_refused_by_the_check_that_it_names(line):
    check, key, signature = line.split()
    assert TOY.refusal(bytes.fromhex(key), b"", bytes.fromhex(signature)) == check


@pytest.mark.parametrize("name", reference.ALGORITHMS)
def test_a_fresh_signature(cli, name):
    cli(f"key create k --algorithm {name}")
    cli("key public k --format raw --out key")
    cli("sign k message --out signature")
    key, message, signature = (
        Path(file).read_bytes() for file in ("key", "message", "signature")
    )
    assert reference.ALGORITHMS[name].refusal(key, message, signature) is None
