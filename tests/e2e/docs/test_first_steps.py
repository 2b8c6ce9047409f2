"""The first commands of the README and the manual, pasted into a shell."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from support.audit_log import read_lines
from support.waiting import PATIENCE

ROOT = Path(__file__).resolve().parents[3]


def blocks(page):
    return re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


@pytest.fixture
def paste(tmp_path, bin_dir):
    """Gives what a script prints in a stand-in for the source, on a free port."""
    shutil.copy(ROOT / "README.md", tmp_path)
    (tmp_path / "scripts").symlink_to(ROOT / "scripts")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/bin").symlink_to(bin_dir)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = "127.0.0.1:%d" % free.getsockname()[1]
    env = {**os.environ, "ISOSIGN_LISTEN": address, "ISOSIGN_SERVER": address}
    env["ISOSIGN_METRICS_LISTEN"] = "off"

    def run(script):
        with open(tmp_path / "output", "w") as output:
            shell = subprocess.Popen(
                ["bash", "-ec", script],
                cwd=tmp_path,
                env=env,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            assert shell.wait(PATIENCE) == 0, (tmp_path / "output").read_text()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        return (tmp_path / "output").read_text()

    return run


def test_the_readme(paste):
    (use,) = [block for block in blocks("README.md") if "isosignd" in block]
    assert re.search(r"\nVALID: key release.*sqisign-p324-ed25519", paste(use))


def test_getting_started(paste, tmp_path):
    output = paste("".join(blocks("docs/guides/getting-started.md")))
    assert re.search(r"\nVALID: key orders.*sqisign-p324-ed25519", output)
    (folder,) = tmp_path.glob("build/tour.*")
    assert (folder / "keys.backup").read_bytes().startswith(b"isosign-backup")
    calls = [
        (line["caller"].rpartition("/")[2], line["operation"], line["outcome"])
        for line in read_lines(folder / "audit.log")
    ]
    assert ("shop", "Sign", "OK") in calls
    assert ("shop", "RotateKey", "PERMISSION_DENIED") in calls
    assert ("admin", "RotateKey", "OK") in calls
