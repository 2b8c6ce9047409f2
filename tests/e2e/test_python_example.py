"""examples/python, with stubs made as docs/calling.md says."""

import shutil
import subprocess
import sys
from pathlib import Path

from cli_runner import offline_fixture  # noqa: F401
from example_site import site_fixture  # noqa: F401

ROOT = Path(__file__).resolve().parents[2]


def test_the_backend_signs_and_verifies_over_mutual_tls(site):
    shutil.copy(ROOT / "examples/python/backend.py", ".")
    plugin = f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"
    protos = (ROOT / "proto/isosign/v1").glob("*.proto")
    outputs = ["--python_out=.", "--grpc_out=."]
    subprocess.run(["protoc", f"-I{ROOT}/proto", plugin, *outputs, *protos], check=True)
    site.check_backend(site.program(sys.executable, "backend.py"))
