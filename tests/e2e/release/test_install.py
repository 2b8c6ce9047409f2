"""What `cmake --install` leaves, used from outside the checkout."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support.cli_runner import Cli, offline_fixture  # noqa: F401
from support.example_site import site_fixture  # noqa: F401
from support.released_interface import headers

ROOT = Path(__file__).resolve().parents[3]
VERDICTS = "order 1: valid\norder 9: invalid\n"
cmake = Cli("cmake")


@pytest.fixture(scope="module")
def prefix(bin_dir, tmp_path_factory):
    """It is moved after the installation, so no path may be written into it."""
    folder = tmp_path_factory.mktemp("install")
    cmake("--install", bin_dir.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def configure(prefix, *more, exits=0):
    flags = [f"-DCMAKE_PREFIX_PATH={prefix}", *more]
    return cmake("-G Ninja -S source -B out", *flags, exits=exits)


def test_the_examples_build_against_the_cmake_package(prefix, site):
    shutil.copytree(ROOT / "examples/cpp", "source")
    configure(prefix)
    assert str(ROOT) not in Path("out/build.ninja").read_text()
    cmake("--build out")
    assert Cli("out/local_key")("") == VERDICTS

    site.program(prefix / "bin/isosign")("key create shop/orders")
    files = [site.certs / name for name in ["alice.crt", "alice.key", "ca.crt"]]
    assert Cli("out/backend")(f"{site.server.address} shop/orders", *files) == VERDICTS


def test_exactly_the_released_headers_are_installed(prefix):
    lists = ROOT.glob("tests/released/*/headers.txt")
    released = {line for path in lists for line in path.read_text().splitlines()}
    assert headers(prefix) == released


def test_the_installed_headers_need_no_internal_one(prefix, offline):
    includes = [f'#include "{header}"\n' for header in sorted(headers(prefix))]
    Path("all.cc").write_text("".join(includes))
    Cli("c++")("-std=c++20 -fsyntax-only all.cc -I", prefix / "include/isosign")


@pytest.mark.deep
def test_a_project_builds_the_last_commit_from_its_git_url(offline, start_server):
    commit = Cli("git")("-C", ROOT, "rev-parse", "HEAD").strip()
    shutil.copytree(ROOT / "examples/cpp", "source/examples")
    Path("source/CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.25)
        project(shop)
        include(FetchContent)
        FetchContent_Declare(isosign GIT_REPOSITORY {ROOT.as_uri()} GIT_TAG {commit})
        FetchContent_MakeAvailable(isosign)
        add_subdirectory(examples)
        """
    )
    configure("")
    subprocess.run(["cmake", "--build", "out", f"-j{os.cpu_count()}"], check=True)
    cmake("--install out --prefix installed")

    server = start_server(program=Path("installed/bin/isosignd").resolve())
    for words in ["key create k", "sign k message --out sig", "verify k message sig"]:
        Cli("installed/bin/isosign")(words, "--server", server.address)
    assert Cli("out/examples/backend")(f"{server.address} k") == VERDICTS
    assert Cli("out/examples/local_key")("") == VERDICTS


@pytest.mark.parametrize("component, exits", [("core", 0), ("client", 1), ("cor", 1)])
def test_only_the_core_is_found_without_grpc(prefix, offline, component, exits):
    Path("source").mkdir()
    Path("source/CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(p)\n"
        f"find_package(isosign COMPONENTS {component})\n"
        'if(NOT isosign_FOUND)\n message(FATAL_ERROR "absent")\nendif()\n'
    )
    configure(prefix, "-DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON", exits=exits)


@pytest.mark.parametrize(
    "line, offered",
    [
        ("isosign s", "sidh sign speed store"),
        ("isosign key d", "destroy disable"),
        ("isosign --server localhost:1 store b", "backup"),
        ("isosign sign release --c", "--context"),
        ("isosign key rotate k --e", "--expected-version"),
        ("isosign key list --tls-c", "--tls-ca --tls-cert"),
        ("isosign --tls-ca s", ""),
        ("isosign sign release s", ""),
        ("isosignd --audit", "--audit-log --audit-log-files --audit-log-size"),
        ("isosign-load --conc", "--concurrency"),
    ],
)
def test_bash_completes(prefix, line, offered):
    words = line.split()
    script = f"""
        source {prefix}/share/bash-completion/completions/{words[0]}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        _isosign {words[0]} {words[-1]} {words[-2]}
        echo "${{COMPREPLY[@]}}"
    """
    env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True)
    assert (sorted(done.stdout.decode().split()), done.stderr) == (offered.split(), b"")
