"""Every link in the Markdown files resolves, as does every page that the code names."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]

FENCED_CODE = re.compile(r"^ *```.*?^ *```", re.M | re.S)
INLINE_CODE = re.compile(r"`[^`]*`")
HEADING = re.compile(r"^#+ (.+)$", re.M)
LINK = re.compile(r"\]\(([^)\s]+)\)")
URL = re.compile(r"[a-z]+:")
# A path in the manual, with any anchor. The folder tests/e2e/docs is not the manual.
PAGE = re.compile(r"(?<!e2e/)\bdocs/[\w/-]+(?:\.\w+)?(?:#[\w-]+)?")


def text_files(root):
    """Gives each text file of the project with its contents. This needs no git."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [
            name
            for name in subfolders
            if name not in ("build", "secrets", "__pycache__")
            and (name == ".ci" or not name.startswith("."))
        ]
        for path in sorted(Path(folder, name) for name in names):
            try:
                yield path, path.read_text("utf-8")
            except UnicodeDecodeError:
                continue


def anchors(page):
    """Gives the anchor of each heading, as GitHub makes it."""
    found = set()
    for heading in HEADING.findall(FENCED_CODE.sub("", page.read_text("utf-8"))):
        anchor = base = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{base}-{repeats}"
        found.add(anchor)
    return found


def resolves(target, anchor):
    if not anchor:
        return target.exists()
    return target.is_file() and anchor in anchors(target)


def broken_links(root):
    for page, text in text_files(root):
        if page.suffix != ".md":
            continue
        # Formulas such as [m](x, y) are not links, and have a space or a comma.
        for link in LINK.findall(INLINE_CODE.sub("", FENCED_CODE.sub("", text))):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not URL.match(link) and not resolves(target, anchor):
                yield f"{page.relative_to(root)}: {link}"


def missing_pages(root):
    for source, text in text_files(root):
        if source == Path(__file__).resolve():
            continue
        # In Markdown, broken_links checks the links, which are relative to the page.
        if source.suffix == ".md":
            text = LINK.sub("", text)
        for name in PAGE.findall(text):
            path, _, anchor = name.partition("#")
            if not resolves(root / path, anchor):
                yield f"{source.relative_to(root)}: {name}"


def test_every_link_resolves():
    assert list(broken_links(ROOT)) == []


def test_every_page_that_the_source_names_exists():
    assert list(missing_pages(ROOT)) == []


def test_the_index_lists_every_page():
    docs = ROOT / "docs"
    listed = set(LINK.findall((docs / "README.md").read_text("utf-8")))
    pages = {page.relative_to(docs).as_posix() for page in docs.glob("*/*.md")}
    assert pages - listed == set()


@pytest.fixture
def site(tmp_path):
    """A small project with no faults."""
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text(
        "# The `a` page\n[Up](../README.md), [here](#the-a-page), `[code](no.md)`\n"
        "```sh\n# Comment\n```\n"
    )
    (tmp_path / "README.md").write_text("[A](docs/a.md#the-a-page) [B](https://b.test)")
    (tmp_path / "a.cc").write_text("// See docs/a.md.\n")
    assert [*broken_links(tmp_path), *missing_pages(tmp_path)] == []
    return tmp_path


@pytest.mark.parametrize(
    "link", ["docs/b.md", "docs/a.md#no", "docs/a.md#comment", "#no", "docs#a", "a.md"]
)
def test_a_planted_link_is_caught(site, link):
    (site / "README.md").write_text(f"[Planted]({link})")
    assert list(broken_links(site)) == [f"README.md: {link}"]


@pytest.mark.parametrize("name", ["docs/b.md", "docs/guides/a.md", "docs/a.md#no"])
def test_a_planted_path_is_caught(site, name):
    (site / "a.cc").write_text(f"// See {name}.\n")
    assert list(missing_pages(site)) == [f"a.cc: {name}"]
