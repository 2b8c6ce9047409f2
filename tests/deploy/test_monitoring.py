"""The alert rules and the dashboard, against a Prometheus that watched real load."""

import json
import re

import grpc
import pytest
from stack import PATIENCE, ROOT, Prometheus, run, wait_until

NAME = r"[A-Za-z_:][\w:]*"
GROUPING = r"\b(?:by|without|on|ignoring)\s*\([^)]*\)"
KEYWORDS = {"and", "or", "unless", "offset", "group_left", "group_right", "bool"}


def selectors(query):
    """Each metric that a query reads, with its label matchers."""
    tokens = re.findall(
        rf"(?<![\w.])({NAME})(\{{[^}}]*\}})?(\s*\()?", re.sub(GROUPING, "", query)
    )
    return [
        name + matchers
        for name, matchers, is_call in tokens
        if not is_call and name not in KEYWORDS
    ]


def problems(prometheus, query, text):
    """Why a query, or the legend or annotation that goes with it, would be blank."""
    # One by one too, since `or` and `unless` hide an operand that has no data.
    parts = [query, *selectors(query)]
    found = [f"no data: {part}" for part in parts if not prometheus.query(part)]
    for label in re.findall(r"\{\{ ?(?:\$labels\.)?(\w+) ?\}\}", text):
        if not all(label in series for series in prometheus.query(query)):
            found.append(f"no label {label}: {query}")
    return found


def damage_key(stack, name):
    """Zeroes a private key in the stopped server's store."""
    container = stack.container("isosignd")["Id"]
    script = f"""if True:
        import sqlite3
        with sqlite3.connect("/var/lib/isosign/keys.db") as store:
            store.execute('''UPDATE key_versions SET sealed_private_key = zeroblob(61)
                             WHERE name = ?''', [{name!r}])"""
    flags = [f"--volumes-from={container}", "--user=65532"]
    stack.compose("stop isosignd")
    stack.tool("ISOSIGN_BUILD_IMAGE", "python3", "-c", script, flags=flags)
    stack.up()


def sign_in_a_batch(stack, name):
    """Sends a BatchSign of one item, whose key has a name of under 100 bytes."""

    def field(number, value):
        return bytes([number << 3 | 2, len(value)]) + value

    files = ["ca.crt", "admin.key", "admin.crt"]
    tls = grpc.ssl_channel_credentials(*[(stack.certs / f).read_bytes() for f in files])
    direct = [("grpc.enable_http_proxy", 0)]
    with grpc.secure_channel(stack.address("isosignd", 50051), tls, direct) as channel:
        call = channel.unary_unary("/isosign.v1.SignerService/BatchSign")
        call(field(1, field(1, name.encode()) + field(3, b"pay 10")), timeout=PATIENCE)


@pytest.fixture(scope="module")
def prometheus(stack):
    """Prometheus, once it has seen batches, a backup and a fault of the store."""
    stack.isosign("key create damaged")
    damage_key(stack, "damaged")
    answer = stack.isosign("sign damaged /etc/debian_version --out no.sig", exits=2)
    assert answer["error"]["code"] == "DATA_LOSS"
    sign_in_a_batch(stack, "damaged")
    stack.isosign("store backup --out keys.backup", exits=1)  # It skips that key.

    load = "harness --concurrency 4 --duration 15s"
    stack.compose(f"run --rm -T -e ALGORITHM=sius-p764 {load}")
    prometheus = Prometheus(stack)
    wait_until(lambda: prometheus.query("rate(isosign_inversions_total[5m]) > 0"))
    return prometheus


def test_every_dashboard_query_has_data(prometheus):
    dashboard = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())
    targets = [target for panel in dashboard["panels"] for target in panel["targets"]]
    assert targets
    for target in targets:
        query = target["expr"].replace("$__rate_interval", "5m")
        assert problems(prometheus, query, target["legendFormat"]) == []


def test_every_alert_measures_something_and_has_a_promtool_test(prometheus):
    rules = prometheus.alerting_rules()
    tested = re.findall(
        r"alertname: (\w+)", (ROOT / "tests/deploy/alerts_test.yml").read_text()
    )
    assert {rule["name"] for rule in rules} == set(tested)
    for rule in rules:
        measure, _ = re.split(r" (?:==|<|>) [\d.]+$", rule["query"])
        assert problems(prometheus, measure, rule["annotations"]["summary"]) == []


@pytest.mark.parametrize("alert", ["IsosignFault", "IsosignBatchItemFault"])
def test_the_damaged_key_fires_an_alert(prometheus, alert):
    firing = f'ALERTS{{alertname="{alert}", code="DATA_LOSS", alertstate="firing"}}'
    wait_until(lambda: prometheus.query(firing))


@pytest.mark.parametrize(
    "template, right, wrong",
    [
        ("sum(rate(%s[5m]))", "isosign_requests_total", "isosign_request_total"),
        ("sum(%s) or vector(0)", "isosign_workers", "isosign_wrokers"),
        ("up unless %s offset 1h", "isosign_jobs", "isosing_jobs"),
        ('isosign_refusals_total{reason="%s"}', "deadline", "dead_line"),
    ],
)
def test_a_misspelling_fails_the_check(prometheus, template, right, wrong):
    assert not problems(prometheus, template % right, "")
    assert problems(prometheus, template % wrong, "")


def test_a_legend_without_its_label_fails_the_check(prometheus):
    assert problems(prometheus, "sum by (kod) (isosign_requests_total)", "{{code}}")


def test_promtool(images):
    promtool = ["docker", "run", "--rm", "--entrypoint=promtool", "--workdir=/src"]
    promtool += [f"--volume={ROOT}:/src:ro", "--user=0", images["PROMETHEUS_IMAGE"]]
    run(*promtool, "check", "config", "deploy/prometheus/prometheus.yml")
    run(*promtool, "test", "rules", "tests/deploy/alerts_test.yml")
