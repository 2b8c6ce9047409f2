"""What the manual promises of `deploy/up replicas`, with nothing failing."""

import json

import pytest
from stack import (
    COMPOSES,
    Prometheus,
    harness_calls,
    inspect,
    published_hosts,
    run,
    wait_until,
)


@pytest.fixture(scope="module", params=COMPOSES)
def stack(request, new_stack):
    with new_stack(request.param, "replicas") as stack:
        stack.environment["ISOSIGN_SERVICE"] = "replicas"
        yield stack


def test_prometheus_scrapes_each_of_two_replicas_and_nothing_else(stack):
    replicas = stack.containers("replicas")
    assert len(replicas) == 2
    assert not stack.containers("isosignd")
    prometheus = Prometheus(stack)

    def scraped(query):
        return sorted(series["instance"] for series in prometheus.query(query))

    expected = [f"{replica}:9464" for replica in replicas]
    wait_until(lambda: scraped('isosign_store_up{service="replicas"} == 1') == expected)
    assert scraped("up") == expected


def test_a_change_on_one_replica_holds_on_the_other(stack):
    one, other = stack.containers("replicas")
    sign = "sign shared /etc/debian_version --out shared.sig"
    stack.isosign("key create shared --algorithm ed25519", server=one)
    assert stack.isosign(sign, server=other)["key_version"] == 1
    stack.isosign("key rotate shared", server=one)
    assert stack.isosign(sign, server=other)["key_version"] == 2
    stack.isosign("key disable shared 2", server=one)
    answer = stack.isosign(sign, server=other, exits=2)
    assert answer["error"]["code"] == "FAILED_PRECONDITION"


def test_the_harness_reaches_both_and_each_has_its_own_audit_log(stack):
    words = "run --rm -T harness --rate 20 --duration 5s --warmup 0s --json -"
    report = json.loads(stack.compose(words))
    assert report["result"] == "passed"
    signed = [harness_calls(replica) for replica in stack.containers("replicas")]
    assert min(signed) > 0
    assert report["ok"] <= sum(signed) < 2 * report["ok"]


def test_the_database_is_hidden_and_its_password_is_in_no_setting_or_log(stack):
    password = (stack.folder / "deploy/secrets/database-password").read_text().strip()
    database = stack.container("postgres")
    assert list(database["NetworkSettings"]["Networks"]) == [stack.network("database")]
    assert not database["HostConfig"]["PortBindings"]
    assert password not in json.dumps(database)
    assert password not in stack.compose("--profile replicas logs")
    for replica in map(inspect, stack.containers("replicas")):
        assert password not in json.dumps(replica)
        assert published_hosts(replica) == ["127.0.0.1"]

    psql = ["docker", "exec", database["Id"], "psql", "--no-password", "-Atc"]
    superusers = "SELECT rolname FROM pg_roles WHERE rolsuper"
    assert run(*psql, superusers) == "postgres\n"
    run(*psql, superusers, "postgresql://isosign:wrong@postgres/isosign", exits=2)
    run(*psql, superusers, f"postgresql://isosign:{password}@postgres/isosign")


def test_keys_outlive_the_containers_and_a_change_of_password(stack):
    stack.compose("run --rm -T admin key create kept --algorithm ed25519")
    stack.compose("--profile replicas down")
    (stack.folder / "deploy/secrets/database-password").write_bytes(b"it's $new\\\r\n")
    stack.up()
    for replica in stack.containers("replicas"):
        stack.isosign("sign kept /etc/debian_version --out kept.sig", server=replica)


def test_keys_move_from_the_single_server_by_backup_and_restore(stack):
    stack.up([])
    stack.isosign("key create moved --algorithm ed25519")
    stack.isosign("sign moved /etc/debian_version --out moved.sig")
    backup = "run --rm -T -e ISOSIGN_SERVER=isosignd:50051 admin store backup --out -"
    with open(stack.work / "keys.backup", "w+b") as file:
        stack.compose(backup, stdout=file)
        file.seek(0)
        stack.compose("run --rm -T admin store restore -", stdin=file)
    for replica in stack.containers("replicas"):
        stack.isosign("verify moved /etc/debian_version moved.sig", server=replica)


def test_the_master_key_is_changed(stack):
    file = stack.folder / "deploy/secrets/master.key"

    def install(text):
        file.with_suffix(".next").write_text(text)
        file.with_suffix(".next").rename(file)
        run("docker", "restart", *stack.containers("replicas"))
        stack.up()

    stack.compose("run --rm -T admin key create resealed --algorithm ed25519")
    new_key = run("openssl", "rand", "-hex", "32")
    install(new_key + file.read_text())
    assert "is now" in stack.compose("run --rm -T admin store change-master-key")
    install(new_key)
    for replica in stack.containers("replicas"):
        stack.isosign("sign resealed /etc/debian_version --out r.sig", server=replica)
