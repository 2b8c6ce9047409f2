"""examples/python, on the stubs that protoc generates."""

import sys
from pathlib import Path

from cli_runner import offline_fixture  # noqa: F401
from example_site import site_fixture  # noqa: F401

BACKEND = Path(__file__).resolve().parents[2] / "examples/python/backend.py"


def test_the_backend_signs_and_verifies_over_mutual_tls(site, stubs, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(stubs))
    site.check_backend(site.program(sys.executable, BACKEND))
