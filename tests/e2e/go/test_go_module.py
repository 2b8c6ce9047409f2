"""The Go module's own tests, its dependencies and its two scripts."""

import shutil

import pytest
from support.go_site import ROOT, SDK, module_path, run


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture
def copy(tmp_path):
    """A copy of the module, at its place in a tree that has the guide too."""
    (tmp_path / "docs/guides").mkdir(parents=True)
    shutil.copy(ROOT / "docs/guides/go.md", tmp_path / "docs/guides")
    return shutil.copytree(SDK, tmp_path / "sdk/go")


def test_the_modules_own_tests_pass():
    assert f"ok  \t{module_path()}/client" in run("go", "test", "./...", cwd=SDK)


def test_the_module_is_tidy():
    assert run("go", "mod", "tidy", "-diff", cwd=SDK) == ""


def test_verifying_needs_neither_cgo_nor_grpc():
    packages = [".", "./webhook", "./examples/webhook-receiver"]
    run("go", "build", *packages, cwd=SDK, CGO_ENABLED="0")
    imports = run("go", "list", "-deps", *packages, cwd=SDK).split()
    assert module_path() in imports
    assert [name for name in imports if "google.golang.org" in name] == []


def test_the_committed_stubs_are_what_generate_writes(copy):
    shutil.rmtree(copy / "isosignv1")
    run(copy / "generate", ROOT / "proto", cwd=copy)
    assert contents(copy / "isosignv1") == contents(SDK / "isosignv1")


def test_one_line_and_one_script_move_the_module(copy, tmp_path):
    old, new = module_path(), "code.example.com/keys/isosign/sdk/go"
    run("go", "mod", "edit", f"-module={new}", cwd=copy)
    run(copy / "set-module-path", cwd=tmp_path)

    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if old.encode() in path.read_bytes()] == []
    # This resolves every import, and compiles nothing.
    assert f"{new}/client" in run("go", "list", "-deps", "-test", "./...", cwd=copy)
    assert run("gofmt", "-l", ".", cwd=copy) == ""
