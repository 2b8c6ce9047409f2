"""--default-algorithm and --algorithms."""

import pytest
from support.cli_runner import offline_fixture  # noqa: F401
from support.rpc_client import MESSAGE, status_of
from support.waiting import PATIENCE

ONLY_ECDSA = ["--algorithms", "ecdsa-p256", "--default-algorithm", "ecdsa-p256"]


def listed(client):
    """The names of the algorithms marked as the default, and of those not excluded."""
    algorithms = client.ListAlgorithms().algorithms
    return (
        [each.name for each in algorithms if each.is_default],
        {each.name for each in algorithms if not each.excluded},
    )


def test_without_the_flags_nothing_changes(start_server, connect):
    client = connect(start_server())
    everything = {each.name for each in client.ListAlgorithms().algorithms}
    assert listed(client) == (["isopok-p434-ed25519"], everything)
    assert client.create("k", "").algorithm == "isopok-p434-ed25519"


def test_the_default_is_for_a_key_that_names_none(start_server, connect):
    client = connect(start_server("--default-algorithm", "ecdsa-p256"))
    assert listed(client)[0] == ["ecdsa-p256"]
    assert client.create("unnamed", "").algorithm == "ecdsa-p256"
    assert client.create("named", "ed25519").algorithm == "ed25519"


def test_only_the_listed_algorithms_get_new_keys(start_server, connect, offline):
    server = start_server(*ONLY_ECDSA)
    client = connect(server)
    code, message = status_of(client.create, "k", "ed25519")
    assert code == "FAILED_PRECONDITION"
    assert "--algorithms allows only ecdsa-p256" in message
    assert status_of(client.create, "k", "ed448")[0] == "INVALID_ARGUMENT"
    assert client.names() == []
    client.create("k", "ecdsa-p256")

    offline.command += ["--server", server.address]
    rows = {line.split(" ")[0]: line for line in offline("algorithms").splitlines()}
    assert "no new keys" in rows["ed25519"] and "no new keys" not in rows["ecdsa-p256"]
    entries = offline.json("algorithms")["algorithms"]
    assert [e["algorithm"] for e in entries if not e["excluded"]] == ["ecdsa-p256"]


def test_a_list_without_the_built_in_default_leaves_none(start_server, connect):
    server = start_server("--algorithms", "ed25519,ecdsa-p256")
    client = connect(server)
    assert server.events("no_default_algorithm")
    assert listed(client) == ([], {"ed25519", "ecdsa-p256"})
    code, message = status_of(client.create, "k", "")
    assert code == "FAILED_PRECONDITION" and "ed25519, ecdsa-p256" in message
    server.stop()

    server = start_server("--algorithms", "ed25519,isopok-p434-ed25519")
    assert not server.events("no_default_algorithm")
    assert listed(connect(server))[0] == ["isopok-p434-ed25519"]


def test_a_key_of_an_excluded_algorithm_keeps_working(api, new_store, offline):
    store = new_store("sqlite")
    client = store.start()
    client.create("old", "ed25519")
    signature = client.sign("old")
    client.server.stop()

    client = store.start(*ONLY_ECDSA)
    assert client.rotate("old").current_version == 2
    assert client.verifies("old", signature)
    supplied = client.Verify(
        public_key=client.public_key("old", 1), message=MESSAGE, signature=signature
    )
    assert supplied.verdict == api.VERDICT_VALID
    offline(f"sign old message --out sig --server {client.server.address}")

    other = new_store("sqlite")
    other.set_master_keys(*store.master_keys())
    restored = other.start(*ONLY_ECDSA)
    assert restored.restore(client.backup()) == (1, 0, 0, [])
    assert restored.verifies("old", signature)


@pytest.mark.parametrize(
    "value",
    [
        "ed25519,ecdsa-p256",
        "ed25519, ecdsa-p256",
        '"ed25519, ecdsa-p256"',
        '["ed25519", "ecdsa-p256"]',
    ],
)
def test_a_config_file_holds_the_list(start_server, connect, tmp_path, value):
    config = tmp_path / "isosignd.conf"
    config.write_text(f"algorithms = {value}\ndefault-algorithm = ed25519\n")
    client = connect(start_server("--config", config))
    assert listed(client) == (["ed25519"], {"ed25519", "ecdsa-p256"})


def test_variables_beat_the_config_file(start_server, connect, tmp_path):
    config = tmp_path / "isosignd.conf"
    config.write_text("algorithms = ed25519\ndefault-algorithm = ed25519\n")
    env = {
        "ISOSIGN_ALGORITHMS": "chaum-p256,ecdsa-p256",
        "ISOSIGN_DEFAULT_ALGORITHM": "chaum-p256",
    }
    client = connect(start_server("--config", config, env=env))
    assert listed(client) == (["chaum-p256"], {"chaum-p256", "ecdsa-p256"})


@pytest.mark.parametrize(
    "flags, code, cause",
    [
        (["--default-algorithm=ed448"], 1, "--default-algorithm names 'ed448'"),
        (["--algorithms=ed25519,ed448"], 1, "--algorithms names 'ed448': unknown"),
        (["--algorithms=,"], 1, "--algorithms names ''"),
        (["--algorithms", ""], 2, "--algorithms: it cannot be empty"),
        (["--default-algorithm", ""], 2, "--default-algorithm: it cannot be empty"),
        (["--default-algorithm=yoo-p751"], 1, "--allow-broken"),
        (["--algorithms=ed25519,yoo-p751"], 1, "--allow-broken"),
        (
            ["--algorithms=ed25519", "--default-algorithm=ecdsa-p256"],
            1,
            "--default-algorithm is ecdsa-p256, but --algorithms allows only ed25519",
        ),
    ],
)
def test_values_that_cannot_work_stop_the_start(
    start_server, tmp_path, flags, code, cause
):
    server = start_server(*flags, wait=False)
    assert server.process.wait(PATIENCE) == code
    assert cause in server.log_path.read_text()
    assert not (tmp_path / "data").exists()
