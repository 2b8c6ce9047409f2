"""isosignd as a process: its settings, start, logs and metrics."""

import itertools
import json
import os
import resource
import shutil
import socket
import subprocess

import grpc
import pytest
from support.rpc_client import status_of
from support.waiting import PATIENCE


def failure(start_server, *flags, env=None):
    """The exit code and the output of a server that must not start."""
    server = start_server(*flags, env=env, wait=False)
    return server.process.wait(60), server.log_path.read_text()


def create(api, channel, name):
    request = api.CreateKeyRequest(key_name=name, algorithm="ed25519")
    return api.KeyServiceStub(channel).CreateKey(request).key


def sign(api, channel, name):
    request = api.SignRequest(key_name=name, message=b"pay 10 coins")
    return api.SignerServiceStub(channel).Sign(request).signature


def test_a_flag_beats_a_variable_which_beats_the_file(start_server, tmp_path):
    config = tmp_path / "isosignd.conf"
    config.write_bytes(
        b"\xef\xbb\xbfworkers = 5  \r\n\r\n# A comment.\rallow_broken = true\r\n"
        b'batching = "off"  # Another.\r\nbackend = portable\r\n'
        b"proof-timeout = 3s\r\n"
    )
    env = {"CONFIG": str(config), "WORKERS": "4", "BATCHING": "request"}
    env = {f"ISOSIGN_{name}": value for name, value in env.items()}
    server = start_server("--workers", 3, env=env)
    assert server.settings["workers"] == 3
    assert server.metric("isosign_build_info", batching="request", backend="portable")
    assert server.events("broken_allowed")
    server.stop()
    server = start_server("--config", config, env={"ISOSIGN_ALLOW_BROKEN": "false"})
    assert server.settings["workers"] == 5
    assert not server.events("broken_allowed")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("wrokers = 2", "unknown key 'wrokers'"),
        ("[engine]\nworkers = 2", "unknown key 'engine"),
        ("config = other", "unknown key 'config'"),
        ("workers = many", "--workers"),
        ("allow-broken = perhaps", "--allow-broken"),
        ("workers = 1\nbatching = off\nworkers = 2", "once"),
        ('data-dir = "a#b"', "no '#'"),
    ],
)
def test_a_bad_config_file_is_named(start_server, tmp_path, text, cause):
    (tmp_path / "bad.conf").write_text(text)
    code, output = failure(start_server, "--config", "bad.conf")
    assert code == 2 and "bad.conf" in output and cause in output


@pytest.mark.parametrize(
    "flags, code, cause",
    [
        ("--batching=all", 2, "shared,request,off"),
        ("--workers=-1", 2, "--workers"),
        ("--proof-timeout=10", 2, "not a duration"),
        ("--proof-timeout=0", 2, "more than 0"),
        ("--destroy-delay=30", 2, "not a duration"),
        ("--audit-log-size=0", 2, "--audit-log-size"),
        ("--audit-log-files=-1", 2, "--audit-log-files"),
        ("--config=absent", 2, "cannot read absent"),
        ("--backend=abacus", 1, "portable"),
        ("--listen=50051", 1, "HOST:PORT"),
        ("--listen=127.0.0.1:65536", 1, "HOST:PORT"),
        ("--listen=0.0.0.0:0", 1, "--insecure"),
        ("--tls-cert=server.crt", 1, "--tls-key"),
        ("--data-dir=/dev/null/data", 1, "--data-dir"),
        ("--audit-log=/dev/null/logs/audit.log", 1, "--audit-log"),
    ],
)
def test_a_bad_flag_is_named(start_server, tmp_path, flags, code, cause):
    outcome = failure(start_server, flags)
    assert outcome[0] == code and cause in outcome[1]
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("flag", ["--listen", "--metrics-listen"])
def test_a_taken_port_is_named(start_server, flag):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as holder:
        address = f"127.0.0.1:{holder.getsockname()[1]}"
        code, output = failure(start_server, flag, address)
    assert code == 1 and f"{address} ({flag}): Address already in use" in output


def test_calls_are_logged_only_at_debug_and_without_their_data(api, start_server):
    for level, lines in [("info", 0), ("debug", 3)]:
        server = start_server("--log-level", level)
        channel = server.channel()
        create(api, channel, level)
        sign(api, channel, level)
        with pytest.raises(grpc.RpcError):
            sign(api, channel, 'hostile"}\n\x1b[2J')
        assert "hostile" not in server.metrics_text()
        assert server.stop() == 0
        callers = [line["caller"] for line in server.events("call")]
        assert callers == ["ipv4:127.0.0.1"] * lines
        assert len(server.events("key_created")) == 1
        assert "coins" not in server.log_path.read_text()


def test_a_request_that_does_not_parse_harms_nothing(api, server):
    channel = server.channel()
    call = channel.unary_unary("/isosign.v1.SignerService/Sign")
    for garbage in [b"\xff" * 100, b"\x0a\x02\xff\xfe"]:
        code, why = status_of(call, garbage)
        assert code == "INVALID_ARGUMENT" and "not a SignRequest" in why
    assert create(api, channel, "k").current_version == 1
    assert server.events()[-1]["event"] == "key_created"


def test_a_stalled_reader_of_the_log_holds_up_no_call(bin_dir, tmp_path):
    flags = ["--data-dir", tmp_path, "--listen", "127.0.0.1:0", "--log-level", "debug"]
    command = [bin_dir / "isosignd", *flags, "--metrics-listen", "off"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            lines = map(json.loads, process.stderr)
            address = next(line["address"] for line in lines if "address" in line)
            channel = grpc.insecure_channel(address)
            call = channel.unary_unary("/isosign.v1.SignerService/ListAlgorithms")
            for _ in range(1000):  # Twice what a pipe holds.
                call(b"", timeout=PATIENCE)
            for line in itertools.islice(lines, 1000):
                if "dropped" in line:
                    break
                call(b"", timeout=PATIENCE)
            assert line["dropped"] > 0
        finally:
            process.kill()


def test_an_idle_server_is_small(server):
    assert 0 < server.metric("process_resident_memory_bytes") < 64 << 20


def test_reflection_describes_health_too(server):
    ask = server.channel().stream_stream(
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
    )
    for service, method in [
        (b"grpc.health.v1.Health", b"Watch"),
        (b"isosign.v1.SignerService", b"Disavow"),
        (b"isosign.v1.KeyService", b"RotateKey"),
        (b"isosign.v1.StoreService", b"Backup"),
    ]:
        file_containing_symbol = b"\x22" + bytes([len(service)]) + service
        (reply,) = ask(iter([file_containing_symbol]))
        assert method in reply


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not on the path")
def test_grpcurl_needs_no_proto_file(server):
    command = ["grpcurl", "-plaintext", server.address, "grpc.health.v1.Health/Check"]
    assert b'"SERVING"' in subprocess.check_output(command)


def test_a_file_size_limit_fails_writes_and_loses_nothing(api, server):
    channel = server.channel()
    create(api, channel, "old")
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))
    with pytest.raises(grpc.RpcError, match="the key store failed"):
        create(api, channel, "new")
    assert len(sign(api, channel, "old")) == 64
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    assert create(api, channel, "new").current_version == 1


def test_an_old_connection_is_closed(api, start_server, eventually):
    channel = start_server("--max-connection-age", "500ms").channel()
    states = []
    channel.subscribe(states.append)
    create(api, channel, "k")
    ready, idle = grpc.ChannelConnectivity.READY, grpc.ChannelConnectivity.IDLE
    eventually(lambda: ready in states and states[-1] == idle)
    assert len(sign(api, channel, "k")) == 64


def test_the_caller_is_the_name_in_its_certificate(api, start_server, certs):
    files = {"CERT": "server.crt", "KEY": "server.key", "CA": "ca.crt"}
    env = {f"ISOSIGN_TLS_{flag}": os.fspath(certs / files[flag]) for flag in files}
    server = start_server(env=env)
    pems = [certs / name for name in ["ca.crt", "alice.key", "alice.crt"]]
    credentials = grpc.ssl_channel_credentials(*(pem.read_bytes() for pem in pems))
    create(api, grpc.secure_channel(server.address, credentials), "k")
    (line,) = server.events("key_created")
    assert line["caller"] == "spiffe://isosign.test/alice"
    assert server.stop() == 0
