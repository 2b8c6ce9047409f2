"""One client's load on the replicas, while they and their database come and go."""

import contextlib
import json
import time

import pytest
from stack import Prometheus, harness_calls, inspect, run, wait_until

DEADLINE = 30  # Seconds for a call, with its retries.
LOAD = (
    "--server dns:///replicas:50051 --retry --op sign,verify --rate 20 --duration 10m"
    f" --timeout {DEADLINE}s --samples 10000 --check-time 1m --quiet --json -"
)
SIGN = "sign load-test/ed25519 /etc/debian_version --out any.sig"


@pytest.fixture(scope="module")
def stack(new_stack):
    with new_stack("host", "replicas") as stack:
        stack.environment["ISOSIGN_SERVICE"] = "replicas"
        yield stack


@pytest.fixture
def replicas(stack):
    return stack.containers("replicas")


def wait_for_calls(*replicas):
    """Until each has served more of the load than it has now."""
    before = {replica: harness_calls(replica) for replica in replicas}
    wait_until(lambda: all(harness_calls(r) > before[r] + 20 for r in replicas))


def wait_until_healthy(container):
    wait_until(lambda: inspect(container)["State"]["Health"]["Status"] == "healthy")


@contextlib.contextmanager
def load(stack, may_fail=()):
    """Load that reaches every replica before the block, and again after it.

    No answer may be wrong, and no call may fail but with a code in `may_fail`.
    """
    client = stack.compose(f"run --detach harness {LOAD}").strip()
    try:
        wait_for_calls(*stack.containers("replicas"))
        yield
        # The report leaves out calls in flight, so one that hangs must fail first.
        all_ended = time.monotonic() + DEADLINE
        wait_for_calls(*stack.containers("replicas"))
        time.sleep(max(0, all_ended - time.monotonic()))
        run("docker", "stop", "--time=120", client)
        report = json.loads(run("docker", "logs", client))
    finally:
        run("docker", "rm", "--force", client)
    figures = ["ok", "failed", "wrong", "errors", "checked", "latency_ms"]
    print({name: report[name] for name in figures})
    assert report["result"] == "interrupted"
    assert report["wrong"] == 0
    assert {error["kind"] for error in report["errors"]} <= set(may_fail)
    assert report["checked"]["signatures"] > 0
    assert report["checked"]["verdicts_meant_to_fail"] > 0


@contextlib.contextmanager
def cut_off(stack, replica, network):
    """The replica's packets on that network vanish, and neither end is told."""
    run("docker", "network", "disconnect", stack.network(network), replica)
    try:
        yield
    finally:
        connect = ["docker", "network", "connect", "--alias=replicas"]
        run(*connect, stack.network(network), replica)


def assert_out_of_service(stack, replica):
    down = f'isosign_store_up{{instance="{replica}:9464"}} == 0'
    wait_until(lambda: Prometheus(stack).query(down))
    assert not stack.isosign("health", server=replica, exits=1)["serving"]
    answer = stack.isosign(f"{SIGN} --timeout 20s", server=replica, exits=2)
    assert answer["error"]["code"] == "UNAVAILABLE"


def test_a_replica_is_killed(stack, replicas):
    with load(stack):
        run("docker", "kill", replicas[0])
        wait_for_calls(*replicas[1:])
        down = f'up{{instance="{replicas[0]}:9464"}} == 0'
        wait_until(lambda: Prometheus(stack).query(down))
        run("docker", "start", replicas[0])


def test_a_replica_is_cut_off_from_the_client(stack, replicas):
    with load(stack), cut_off(stack, replicas[0], "default"):
        # Longer than any call may wait for the network to come back.
        time.sleep(DEADLINE + 5)
        wait_for_calls(*replicas[1:])


def test_a_replica_is_cut_off_from_the_database(stack, replicas):
    cut, other = replicas[:2]
    sign = "sign revoked /etc/debian_version --out revoked.sig --timeout 20s"
    stack.isosign("key create revoked --algorithm ed25519", server=cut)
    stack.isosign(sign, server=cut)
    with load(stack), cut_off(stack, cut, "database"):
        stack.isosign("key disable revoked 1", server=other)
        answer = stack.isosign(sign, server=cut, exits=2)
        assert answer["error"]["code"] == "UNAVAILABLE"
        assert_out_of_service(stack, cut)
        wait_for_calls(other)
    answer = stack.isosign(sign, server=cut, exits=2)
    assert answer["error"]["code"] == "FAILED_PRECONDITION"


def test_all_are_restarted_in_turn(stack, replicas):
    with load(stack):
        for replica in replicas:
            run("docker", "stop", replica)
            assert inspect(replica)["State"]["ExitCode"] == 0
            run("docker", "start", replica)
            wait_until_healthy(replica)


def test_the_database_is_restarted(stack):
    with load(stack):
        run("docker", "restart", *stack.containers("postgres"))


def test_the_database_is_killed_and_stays_down(stack, replicas):
    def starts():
        return [inspect(replica)["State"]["StartedAt"] for replica in replicas]

    before = starts()
    (database,) = stack.containers("postgres")
    with load(stack, may_fail=["UNAVAILABLE", "DEADLINE_EXCEEDED"]):
        stack.isosign("key create last --algorithm ed25519", server=replicas[0])
        run("docker", "kill", database)
        try:
            for replica in replicas:
                assert_out_of_service(stack, replica)
        finally:
            run("docker", "start", database)
    stack.isosign("sign last /etc/debian_version --out last.sig", server=replicas[1])
    assert starts() == before


def test_a_new_replica_gets_its_share(stack, replicas):
    with load(stack):
        stack.environment["ISOSIGN_REPLICAS"] = "3"
        stack.up()
        assert set(stack.containers("replicas")) > set(replicas)
    wait_until(lambda: len(Prometheus(stack).query("up == 1")) == 3)
