"""libisosign.so as it is installed, used from outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest
from support.cli_runner import Cli, offline_fixture  # noqa: F401
from support.installation import compile_c, library_in, prefix_fixture  # noqa: F401

ROOT = Path(__file__).resolve().parents[3]
RELEASE = ROOT / "tests/released/0.1-sqisign"
PEM, SIGNATURE = (
    RELEASE / f"keys/sqisign-p324-ed25519.{suffix}" for suffix in ["pem", "sig"]
)


def test_it_exports_what_its_header_declares_and_nothing_else(prefix):
    header = (prefix / "include/isosign/isosign.h").read_text()
    declared = set(re.findall(r"\b(isosign_\w+)\(", re.sub(r"//.*", "", header)))
    flags = "--dynamic --defined-only --just-symbols --without-symbol-versions"
    exported = set(Cli("nm")(flags, library_in(prefix)).split())
    assert exported - {"ISOSIGN_1"} == declared


def test_it_has_a_soname_and_needs_no_grpc(prefix):
    assert "soname: [libisosign.so.1]" in Cli("readelf")("-d", library_in(prefix))
    needed = Cli("ldd")("", library_in(prefix))
    assert "libcrypto" in needed and not re.search("grpc|protobuf", needed)


def test_it_never_loads_a_library_from_the_working_directory(prefix, bin_dir):
    for library in [library_in(prefix), bin_dir.parent / "lib/libisosign.so"]:
        paths = re.findall(r"path: \[(.*)\]", Cli("readelf")("-d", library))
        assert paths == ["$ORIGIN/isosign-bundled"]


def test_the_example_builds_with_pkg_config_and_starts_no_thread(prefix, offline):
    program = compile_c(prefix, shutil.copy(ROOT / "examples/c/verify.c", "."))
    # This stands in for pthread_create, and ends any process that calls it.
    Path("trap.c").write_text("void _exit(int); void pthread_create() { _exit(99); }")
    Cli("cc")("-shared -o trap.so trap.c")
    verify = Cli("env")
    verify.command += [f"LD_PRELOAD={Path('trap.so').resolve()}", program]

    assert verify("", PEM, RELEASE / "message", SIGNATURE) == "valid\n"
    verify("", PEM, "other", SIGNATURE, exits=1)
    assert "other: " in verify.fails("other message", SIGNATURE)
    assert "cannot read absent" in verify.fails("", PEM, "absent", SIGNATURE)


def test_the_example_builds_with_cmake_and_no_other_package(prefix, offline):
    shutil.copytree(ROOT / "examples/c", "source")
    flags = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_absl=ON"]
    Cli("cmake")("-G Ninja -S source -B out", *flags)
    Cli("cmake")("--build out")
    Cli("out/verify")("", PEM, RELEASE / "message", SIGNATURE)


@pytest.mark.parametrize("test, exits", [(".verdict == ISOSIGN_VALID", 0), ("", 1)])
def test_a_result_cannot_be_taken_for_a_truth_value(prefix, offline, test, exits):
    Path("use.c").write_text(
        "#include <isosign/isosign.h>\n"
        f"int main(void) {{ return isosign_verify(0, 0){test} ? 0 : 1; }}\n"
    )
    compile_c(prefix, "use.c", exits=exits)


def test_the_manuals_snippets_compile(prefix, offline):
    manual = (ROOT / "docs/guides/c.md").read_text()
    snippets = "".join(re.findall(r"```c\n(.*?)```", manual, re.DOTALL))
    Path("manual.c").write_text(
        f"""#include <isosign/isosign.h>
        static int fail(const char* text) {{ return text[0] == 0 ? 2 : 3; }}
        static isosign_bytes send_claim(const void* item, isosign_bytes bytes) {{
          return (void)item, bytes;
        }}
        static isosign_bytes send_opening(const isosign_opening* opening) {{
          return opening->nonce;
        }}
        int main(void) {{
          const char *pem = "", *body = "", *signature = "";
          const size_t pem_size = 0, body_size = 0, signature_size = 0;
          {snippets}
          return confirmed;
        }}
        """
    )
    # The empty key is refused with a reason.
    Cli(compile_c(prefix, "manual.c"))("", exits=3)
