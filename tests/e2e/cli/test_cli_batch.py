"""`isosign batch sign` and `batch verify`."""

from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture, openssl  # noqa: F401


@pytest.fixture(autouse=True)
def key(cli):
    cli("key create k --algorithm ed25519")


def test_many_files_are_signed_in_few_calls(cli, server):
    files = [f"file {number}" for number in range(250)]
    for name in files:
        Path(name).write_text(name)
    assert cli.json("batch sign k", *files)["signed"] == 250
    assert server.metric("isosign_requests_total", method="BatchSign") == 3
    assert cli("batch verify k", *files).startswith("250 valid, 0 invalid, 0 failed")
    cli("key public k --out k.pem")
    check = "pkeyutl -verify -pubin -inkey k.pem -rawin"
    openssl(check, "-in", "file 249", "-sigfile", "file 249.sig")


def test_each_file_fails_alone(cli):
    Path("large").write_bytes(bytes(5 << 20))
    signed = cli.json("batch sign k message absent large other", exits=2)
    failed = ["error" in item for item in signed["results"]]
    assert failed == [False, True, True, False]
    assert sorted(map(str, Path().glob("*.sig"))) == ["message.sig", "other.sig"]

    Path("other").write_text("changed")
    checked = cli.json("batch verify k message other", exits=1)
    assert [item["verdict"] for item in checked["results"]] == ["valid", "invalid"]
    checked = cli.json("batch verify k message other absent", exits=2)
    assert (checked["valid"], checked["invalid"], checked["failed"]) == (1, 1, 1)


def test_signatures_can_have_a_folder_of_their_own(cli):
    assert "not a folder" in cli.fails("batch sign k message --sig-dir sigs")
    Path("sigs").mkdir()
    cli("batch sign k message --sig-dir sigs")
    cli("verify k message sigs/message.sig")
    cli("batch verify k message --sig-dir sigs")


@pytest.mark.parametrize(
    "files, cause",
    [
        ("message ./message", "would share"),
        ("message message.sig", "is the signature of message"),
        ("message -", "standard input"),
        ("message /dev/stdin", "standard input"),
        ("message --signature-format p1363", "for ECDSA"),
        ("[message,other]", "./[message,other]"),
        ("message --context shop", "context"),
    ],
)
def test_a_batch_that_makes_no_sense_writes_nothing(cli, files, cause):
    assert cause in cli.fails(f"batch sign k {files}")
    assert list(Path().glob("*.sig")) == []
