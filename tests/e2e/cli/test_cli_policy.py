"""`isosign policy check`."""

from pathlib import Path

from support.cli_runner import offline_fixture  # noqa: F401

SOUND = "# Grants\nspiffe://example.org/billing sign,verify invoices\n"


def test_a_sound_policy_passes(offline):
    Path("policy").write_text(SOUND)
    assert offline("policy check policy") == "SOUND: policy\n"
    report = offline.json("policy check -", stdin=SOUND.encode())
    assert list(report.items()) == [("file", "-"), ("sound", True), ("problems", [])]


def test_a_malformed_line_is_named(offline):
    Path("policy").write_text(SOUND + "* sing *\n")
    assert "line 3" in offline("policy check policy", exits=1)
    Path("policy").write_text(SOUND, encoding="utf-16")
    assert "not UTF-8" in offline("policy check policy", exits=1)


def test_each_line_that_can_never_match_is_named(offline):
    Path("policy").write_text(f"ipv4:300.0.0.1 all *\n{SOUND}ipv4:1.2.3.4:5 all *\n")
    report = offline.json("policy check policy", exits=1)
    assert [text.split(":")[0] for text in report["problems"]] == ["line 1", "line 4"]
    printed = offline("policy check policy", exits=1)
    assert not report["sound"] and all(text in printed for text in report["problems"])


def test_a_file_that_cannot_be_read_gets_no_verdict(offline):
    assert "cannot read ." in offline.fails("policy check .")
    assert "1 MiB" in offline.fails("policy check /dev/zero")
