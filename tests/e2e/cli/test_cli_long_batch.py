"""A batch that the server can finish only a part of in each call."""

from pathlib import Path

import grpc
import pytest
from support.cli_runner import mock_server, offline_fixture  # noqa: F401

FILES = [f"file{number}" for number in range(7)]
BUSY = {"code": 8, "message": "no room", "retry_after_ms": 1}
LATE = {"code": 4, "message": "no time"}


@pytest.fixture
def signer(api, offline):
    """Signs two items of each call, by echoing them. The CLI is pointed at it."""

    class Keys(api.KeyServiceServicer):
        def GetKey(self, request, context):
            return api.GetKeyResponse(key={"algorithm": "ed25519"})

    class Signer(api.SignerServiceServicer):
        sizes = []
        errors = {}  # By file, in place of LATE.
        calls_before_failing = None

        def ListAlgorithms(self, request, context):
            algorithm = {"name": "ed25519", "enabled": True}
            return api.ListAlgorithmsResponse(algorithms=[algorithm])

        def BatchSign(self, batch, context):
            if len(self.sizes) == self.calls_before_failing:
                context.abort(grpc.StatusCode.DEADLINE_EXCEEDED, "too late")
            self.sizes.append(len(batch.requests))
            messages = [request.message for request in batch.requests]
            done = [{"response": {"signature": text}} for text in messages[:2]]
            rest = [{"error": self.errors.get(t.decode(), LATE)} for t in messages[2:]]
            return api.BatchSignResponse(results=done + rest)

    for name in FILES:
        Path(name).write_text(name)
    signer = Signer()
    with mock_server(api, KeyService=Keys(), SignerService=signer) as at:
        offline.command.append(at)
        yield signer


def signed_files():
    return [name for name in FILES if Path(f"{name}.sig").exists()]


def test_unfinished_items_are_sent_again(offline, signer):
    signer.errors = {"file3": BUSY, "file6": BUSY}
    offline("batch sign k", *FILES)
    assert signer.sizes == [7, 5, 3, 1]
    assert [Path(f"{name}.sig").read_text() for name in FILES] == FILES


def test_results_outlast_a_later_failure(offline, signer):
    signer.calls_before_failing = 2
    assert offline.json("batch sign k", *FILES, exits=2)["failed"] == 3
    assert signed_files() == FILES[:4]


def test_an_item_that_must_wait_too_long_fails_alone(offline, signer):
    signer.errors = {"file6": {**BUSY, "retry_after_ms": 3_600_000}}
    assert "file6: FAILED: no room" in offline("batch sign k", *FILES, exits=2)
    assert signed_files() == FILES[:6]


def test_without_retries_the_items_that_fit_are_kept(offline, signer):
    offline("batch sign k --retry-for 0", *FILES, exits=2)
    assert (signer.sizes, signed_files()) == ([7], FILES[:2])
