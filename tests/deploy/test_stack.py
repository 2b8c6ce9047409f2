"""What docs/guides/deploying.md promises of the running stack."""

import json
import stat
import subprocess

import pytest
from stack import ROOT, audit_lines, published_hosts, run, wait_until


def test_keys_outlive_the_containers(stack):
    (stack.work / "message").write_text("pay 10\n")
    (stack.work / "other").write_text("pay 99\n")
    stack.isosign("key create release --algorithm ml-dsa-65")
    stack.isosign("key public release --out release.pem")
    stack.isosign("sign release message --out before.sig")
    first = stack.container("isosignd")["Id"]

    stack.compose("down")
    stack.up()

    assert stack.container("isosignd")["Id"] != first
    assert stack.isosign("verify release message before.sig")["verdict"] == "valid"
    stack.isosign("verify release other before.sig", exits=1)
    stack.isosign("sign release message --out after.sig")
    stack.isosign("verify --public-key release.pem message after.sig")
    signed = [
        line["caller"]
        for line in audit_lines(stack.container("isosignd")["Id"], "audit.log")
        if (line["operation"], line.get("key")) == ("Sign", "release")
    ]
    assert signed == ["spiffe://isosign.test/admin"] * 2


@pytest.mark.parametrize(
    "caller, words",
    [
        ("local", "key list"),
        ("local", "key create load-test/mine"),
        ("harness", "key create mine"),
        ("harness", "sign release /etc/debian_version --out no.sig"),
        ("harness", "key destroy load-test/ed25519 1"),
        ("harness", "store backup --out no.backup"),
    ],
)
def test_a_certificate_may_do_only_its_job(stack, caller, words):
    answer = stack.isosign(words, caller=caller, exits=2)
    assert answer["error"]["code"] == "PERMISSION_DENIED"


def test_a_new_caller_works_once_the_policy_names_it(stack):
    def loads():
        return stack.compose("logs isosignd").count("policy_loaded")

    run(ROOT / "scripts/dev-certs", stack.certs, "billing")
    create = "key create billing/receipts --algorithm ed25519"
    stack.isosign(create, caller="billing", exits=2)
    before = loads()
    with open(stack.folder / "deploy/policy/policy.txt", "a") as policy:
        policy.write("spiffe://isosign.test/billing create billing/*\n")
    wait_until(lambda: loads() > before)
    stack.isosign(create, caller="billing")


def test_a_lost_master_key_is_named_and_can_be_restored(stack):
    assert stack.isosign("key create kept")["algorithm"] == "sqisign-p324-ed25519"
    master_key = stack.folder / "deploy/secrets/master.key"
    stack.compose("down")
    backup = master_key.rename(stack.work / "master.key")
    try:
        assert "wrong master key" in stack.up(exits=1, stderr=subprocess.STDOUT)
    finally:
        stack.compose("down")
        backup.replace(master_key)
        stack.up()
    stack.isosign("sign kept /etc/debian_version --out kept.sig")


def test_a_caller_from_another_ca_is_refused(stack):
    strangers = stack.work / "strangers"
    run(ROOT / "scripts/dev-certs", strangers, "admin")
    answer = stack.isosign("key list", certs=strangers, exits=2)
    assert answer["error"]["code"] == "UNAVAILABLE"
    assert "tls_rejected" in stack.compose("logs isosignd")


def test_the_certificate_is_renewed_without_a_restart(stack):
    def loads():
        return stack.compose("logs isosignd").count("tls_loaded")

    before = loads()
    started = stack.container("isosignd")["State"]["StartedAt"]
    (stack.certs / "server.crt").unlink()
    stack.up()
    wait_until(lambda: loads() > before)
    assert stack.container("isosignd")["State"]["StartedAt"] == started
    assert stack.isosign("health")["serving"]


def test_the_server_is_confined(stack):
    server = stack.container("isosignd")
    assert server["State"]["Health"]["Status"] == "healthy"
    assert server["HostConfig"]["ReadonlyRootfs"]
    writable = [mount["Destination"] for mount in server["Mounts"] if mount["RW"]]
    assert sorted(writable) == ["/var/lib/isosign", "/var/log/isosign"]

    status = stack.compose("exec -T isosignd cat /proc/1/status")
    assert "Name:\tisosignd\n" in status
    assert "Uid:\t65532\t" in status
    assert "CapBnd:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status

    files = stack.compose("exec -T isosignd ls /var/lib/isosign /etc/isosign").split()
    assert "keys.db" in files
    assert not {"master.key", "ca.key", "admin.key"} & set(files)
    assert stat.S_IMODE(stack.certs.parent.stat().st_mode) == 0o700


@pytest.mark.parametrize("service", ["isosignd", "prometheus"])
def test_one_port_is_published_and_on_loopback(stack, service):
    assert published_hosts(stack.container(service)) == ["127.0.0.1"]


def test_compose_reads_the_grafana_profile(stack):
    assert "grafana" in stack.compose("--profile grafana config --services").split()


def test_the_harness_profile_reports_on_standard_output(stack):
    words = "run --rm -T harness --op sign,verify --duration 1s --json -"
    report = json.loads(stack.compose(words))
    assert report["result"] == "passed"
    assert report["checked"]["signatures"] > 0
    assert report["batching"]["available"]
