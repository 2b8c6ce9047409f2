"""The server's warnings about backups and restores, and a lost master key."""

import json
from pathlib import Path

import grpc
import pytest
from support.cli_runner import mock_server, offline_fixture  # noqa: F401


@pytest.fixture
def mock_store(api, offline):
    """A server whose backups have two pages. The CLI is pointed at it."""

    class Store(api.StoreServiceServicer):
        warnings = []
        failing_page = None
        echoes = True

        def Backup(self, request, context):
            return api.BackupResponse(
                page={"keys": [{"name": request.page_token or "first"}]},
                next_page_token="" if request.page_token else "second",
                warnings=self.warnings,
            )

        def Restore(self, request, context):
            name = request.page.keys[0].name
            if name == self.failing_page:
                context.abort(grpc.StatusCode.INTERNAL, "the store failed")
            return api.RestoreResponse(keys_added=1, warnings=["both", name])

        def ChangeMasterKey(self, request, context):
            self.asked = request.old_key_lost
            echo = self.echoes and request.old_key_lost
            return api.ChangeMasterKeyResponse(changed=True, old_key_lost=echo)

    store = Store()
    with mock_server(api, StoreService=store) as at:
        offline.command.append(at)
        yield store


def test_a_backup_gives_each_warning_once(offline, mock_store):
    mock_store.warnings = ["the master key is gone"]
    done = offline.run("store backup --out new")
    assert (done.returncode, done.stderr) == (0, b"warning: the master key is gone\n")
    assert offline.json("store backup --out newer")["warnings"] == mock_store.warnings


def test_a_backup_with_warnings_replaces_no_backup(offline, mock_store):
    Path("old").write_bytes(b"isosign-backup 1\nthe only good one")
    mock_store.warnings = ["the master key is gone"]
    warning, refusal = offline.fails("store backup --out old").splitlines()
    assert warning == "warning: the master key is gone" and "another --out" in refusal
    report = offline.json("store backup --out old", exits=2)
    assert list(report) == ["error", "warnings"]
    assert Path("old").read_bytes().endswith(b"the only good one")


def test_a_restore_gives_its_warnings_even_if_it_stops(offline, mock_store):
    offline("store backup --out backup")
    done = offline.run("store restore backup --json")
    assert json.loads(done.stdout)["warnings"] == ["both", "first", "second"]
    assert done.stderr == b"warning: both\nwarning: first\nwarning: second\n"
    assert done.returncode == 0

    mock_store.failing_page = "second"
    assert "warning: first\n" in offline.fails("store restore backup")


def test_a_lost_key_must_be_echoed(offline, mock_store):
    offline("store change-master-key")
    assert not mock_store.asked
    offline("store change-master-key --old-key-lost")
    assert mock_store.asked
    mock_store.echoes = False
    assert "ignored" in offline.fails("store change-master-key --old-key-lost")
