"""The webhook examples, from each language to the other, through a stock nginx."""

import contextlib
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from support.cli_runner import offline_fixture  # noqa: F401
from support.go_site import SDK, run, site_fixture, start_module  # noqa: F401
from support.python_package import python_package_fixture  # noqa: F401
from support.waiting import wait_for

ROOT = Path(__file__).resolve().parents[3]
# Only what nginx needs to run unprivileged. Its limits on headers are the defaults.
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log access.log;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  scgi_temp_path .; uwsgi_temp_path .;
  server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass http://{receiver}; }} }}
}}
"""


@pytest.fixture(scope="module")
def programs(python_package, tmp_path_factory):
    """programs[language, end] is the command of one example."""
    folder = tmp_path_factory.mktemp("webhooks")
    commands = {}
    for end in ["sender", "receiver"]:
        shutil.copytree(SDK / f"examples/webhook-{end}", folder / end)
        script = shutil.copy(ROOT / f"sdk/python/examples/webhook_{end}.py", folder)
        commands["go", end] = [folder / "bin" / end]
        commands["python", end] = [python_package.python, script]
    start_module(folder)
    run("go", "build", "-o", "bin/", "./...", cwd=folder)
    return commands


@pytest.fixture
def start():
    """start(*command) gives a process with pipes, which ends with the test."""
    with contextlib.ExitStack() as stack:

        def start_process(*command):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = subprocess.Popen(command, text=True, bufsize=1, **pipes)
            stack.callback(stack.enter_context(process).kill)
            return process

        yield start_process


def start_nginx(start, receiver):
    """Gives the URL. nginx cannot listen on port 0, so a free port is found for it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    Path("nginx.conf").write_text(NGINX.format(port=port, receiver=receiver))
    start("/usr/sbin/nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr")
    wait_for(Path("nginx.pid").exists)
    return f"http://127.0.0.1:{port}/"


@pytest.mark.parametrize("sends, receives", [("python", "go"), ("go", "python")])
def test_webhooks_outlast_a_rotation_and_new_certificates(
    site, start_server, programs, start, sends, receives
):
    def send(line):
        print(line, file=sender.stdin)
        return int(sender.stdout.readline())

    site.cli("key create shop/hooks --algorithm sqisign-p324-ed25519")
    site.cli("key public shop/hooks --all --out hooks.pem")
    receiver = start(*programs[receives, "receiver"], "hooks.pem")
    url = start_nginx(start, receiver.stdout.readline().strip())
    sender = start(*programs[sends, "sender"], "shop/hooks", url)
    assert send('{"paid": 10}') == 204

    site.cli("key rotate shop/hooks")
    assert send("signed by a version that is not published yet") == 401
    site.cli("key public shop/hooks --all --out hooks.pem")
    assert send("signed by the new version") == 204

    # With a new CA and a new connection, only the renewed files can work.
    shutil.rmtree(site.certs)
    run(ROOT / "scripts/dev-certs", site.certs, "alice", cwd=".")
    assert site.server.stop() == 0
    start_server(*site.server.process.args[1:], f"--listen={site.server.address}")
    assert send("signed with a renewed certificate") == 204

    sender.stdin.close()
    assert sender.wait() == 0
    assert Path("access.log").read_text().count("POST") >= 3
