"""What `cmake --install` leaves, used from outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support.cli_runner import Cli, offline_fixture  # noqa: F401
from support.example_site import site_fixture  # noqa: F401
from support.installation import prefix_fixture  # noqa: F401
from support.released_interface import headers

ROOT = Path(__file__).resolve().parents[3]
WITH_PROGRAMS = sorted(path.parent for path in ROOT.glob("tests/released/*/programs"))
VERDICTS = "order 1: valid\norder 9: invalid\n"
cmake = Cli("cmake")


def configure(prefix, *more, exits=0):
    flags = [f"-DCMAKE_PREFIX_PATH={prefix}", *more]
    return cmake("-G Ninja -S source -B out", *flags, exits=exits)


def build_project(prefix, folder, tmp_path_factory):
    """Builds a copy of a folder against the installation, and gives its output."""
    work = tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / folder, work / "source")
    paths = ["-S", work / "source", "-B", work / "out"]
    cmake("-G Ninja", *paths, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert str(ROOT) not in (work / "out/build.ninja").read_text()
    cmake("--build", work / "out")
    return work / "out"


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    return build_project(prefix, "examples/cpp", tmp_path_factory)


def run_backend(program, prefix, site):
    site.program(prefix / "bin/isosign")("key create shop/orders")
    files = [site.certs / name for name in ["alice.crt", "alice.key", "ca.crt"]]
    return Cli(program)(f"{site.server.address} shop/orders", *files)


def check_verifier(verify):
    """Checks a program that takes a public key, a file and a signature."""
    release = ROOT / "tests/released/0.1-sqisign"
    stem = release / "keys/sqisign-p324-ed25519"
    for message, exits in [(release / "message", 0), (ROOT / "LICENSE", 1)]:
        verify("", f"{stem}.pem", message, f"{stem}.sig", exits=exits)


def test_the_examples_build_against_the_cmake_package(examples, prefix, site):
    assert Cli(examples / "local_key")("") == VERDICTS
    assert run_backend(examples / "backend", prefix, site) == VERDICTS


def test_a_verifier_needs_no_grpc_no_thread_and_no_sqisign_signer(
    examples, offline, server
):
    def has_signer(program):
        return "isosign::quaternion::" in Cli("nm")("--demangle", examples / program)

    assert has_signer("local_key") and not has_signer("verify_file")
    assert "grpc" in Cli("ldd")("", examples / "backend")
    assert "grpc" not in Cli("ldd")("", examples / "verify_file")

    # This stands in for pthread_create, and ends any process that calls it.
    Path("trap.c").write_text("void _exit(int); void pthread_create() { _exit(99); }")
    Cli("cc")("-shared -o trap.so trap.c")
    without_threads = Cli("env")
    without_threads.command += [f"LD_PRELOAD={Path('trap.so').resolve()}"]
    without_threads("", examples / "backend", server.address, "k", exits=99)

    without_threads.command += [examples / "verify_file"]
    check_verifier(without_threads)


def test_the_researchers_example_runs(prefix, tmp_path_factory):
    out = build_project(prefix, "examples/research", tmp_path_factory)
    lines = Cli(out / "commuting_square")("").splitlines()
    assert len({line.split(":")[1] for line in lines if "both ways" in line}) == 8


@pytest.fixture(scope="module")
def frozen_programs(prefix, tmp_path_factory):
    return build_project(prefix, "tests/released", tmp_path_factory)


@pytest.mark.parametrize("release", WITH_PROGRAMS, ids=lambda folder: folder.name)
def test_programs_for_earlier_releases_still_work(
    release, frozen_programs, prefix, site
):
    for source in (release / "programs").iterdir():
        program = frozen_programs / f"{source.stem}-{release.name}"
        if source.stem in ("names", "c_names"):
            linked = re.findall(r"^ +(?:Link|LINK)[(<]", source.read_text(), re.M)
            assert Cli(program)("") == f"{len(linked)} functions\n"
        elif source.stem == "local_key":
            assert Cli(program)("") == VERDICTS
        elif source.stem == "backend":
            assert run_backend(program, prefix, site) == VERDICTS
        elif source.stem in ("verify", "verify_file"):
            check_verifier(Cli(program))
        else:
            pytest.fail(f"This test does not know how to run {source}.")


def compile_names(prefix, header, exits=0):
    """Uses one released header's names, with no other header and one -I."""
    release = ROOT / "tests/released/0.1"
    number = (release / "headers.txt").read_text().splitlines().index(header) + 1
    flags = f"-std=c++20 -fsyntax-only -DONLY={number} -I"
    source = release / "programs/names.cc"
    Cli("c++")(flags, prefix / "include/isosign", source, exits=exits)


def test_a_header_that_moved_gives_its_names_by_itself(prefix):
    forwarders = list((ROOT / "compat").rglob("*.h"))
    assert forwarders
    for path in forwarders:
        compile_names(prefix, str(path.relative_to(ROOT / "compat")))


@pytest.mark.deep
def test_every_released_header_gives_its_names_by_itself(prefix):
    for header in (ROOT / "tests/released/0.1/headers.txt").read_text().splitlines():
        compile_names(prefix, header)


def test_an_emptied_header_is_noticed(prefix, tmp_path):
    shutil.copytree(prefix / "include", tmp_path / "include")
    compile_names(tmp_path, "core/base/bytes.h")
    (tmp_path / "include/isosign/core/base/bytes.h").write_text("")
    compile_names(tmp_path, "core/base/bytes.h", exits=1)


def test_no_header_is_installed_by_accident(prefix):
    lists = ROOT.glob("tests/released/*/headers.txt")
    released = {line for path in lists for line in path.read_text().splitlines()}
    public = {path.name for path in (ROOT / "include/isosign").iterdir()}
    assert headers(prefix) == released | public


def test_the_public_headers_show_nothing_of_the_inside(prefix, offline):
    public = (ROOT / "include/isosign").iterdir()
    lines = [f"#include <isosign/{header.name}>\n" for header in public]
    Path("all.cc").write_text("".join(lines))
    folders = ["-I", prefix / "include", "-I", prefix / "include/isosign"]
    included = Cli("c++")("-std=c++20 -M all.cc", *folders)
    assert "isosign/verify.h" in included
    ours = [f"isosign/{folder}/" for folder in ("core", "client", "internal")]
    for inside in [*ours, "openssl/", "coroutine", "grpcpp/"]:
        assert inside not in included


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
        ("isosignd --master-key-p", "--master-key-pkcs11"),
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
