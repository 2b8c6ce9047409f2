"""The manual lists every place where a secret's consequence becomes public."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SOURCES = ["asm", "client", "common", "core", "server"]

CALL = re.compile(r"\b(?:Declassify|Declassified|Rejects)\s*\(")
# These lines declare or define the functions themselves.
DEFINITIONS = re.compile(
    r"^\s*(?:(?:inline|friend) )?(?:void|bool|T|Bytes|Mask|Column) "
    r"(?:Declassify\(.*|Declassified\([^}]*}|Rejects\()",
    re.MULTILINE,
)


def count_places(source):
    code = re.sub(r"//.*", "", source)
    return len(CALL.findall(DEFINITIONS.sub("", code)))


def places_in_code():
    places = Counter()
    for folder in SOURCES:
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".cc", ".h"):
                name = str(path.relative_to(ROOT)).removeprefix("core/")
                places[name] += count_places(path.read_text("utf-8"))
    return dict(+places)


def places_in_manual():
    page = (ROOT / "docs/reference/security.md").read_text("utf-8")
    section = page.split("### What becomes public")[1].split("\n#")[0]
    rows = re.findall(r"^\| `(.+?)` \| (\d+) \| \S", section, re.MULTILINE)
    return {name: int(count) for name, count in rows}


def test_the_manual_lists_every_place():
    assert places_in_code() == places_in_manual()


def test_a_new_place_is_counted():
    source = (ROOT / "core/integer/limits.cc").read_text("utf-8")
    for line in (
        "if (Declassified(key.word[0]) == 0) return;",
        "Declassify(&key, sizeof(key));",
        "bool b = integer::Rejects(IsOdd(key));",
    ):
        assert count_places(source + line) == count_places(source) + 1
