"""The master key in a PKCS #11 token, with SoftHSM as the token."""

import secrets

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from support.manual import split
from support.rpc_client import MESSAGE, status_of
from support.sealed_format import VERSIONS, open_private_key, unseal
from support.tokens import MODULE, PIN, token_fixture, token_key_id  # noqa: F401
from support.waiting import PATIENCE, wait_for

FLAG = "--master-key-pkcs11"


@pytest.fixture
def store(new_store):
    """A store that is given no master key file."""
    store = new_store("sqlite")
    store.flags = ["--data-dir", store.folder, "--log-level", "debug"]
    return store


def refusal(store, *flags):
    """All that a server prints when it will not start, which never has the PIN."""
    server = store.start_server(*store.flags, *flags, wait=False)
    assert server.process.wait(PATIENCE) in (1, 2)
    output = server.log_path.read_text()
    assert PIN not in output
    return output


def move_to_token(client):
    return client.MoveMasterKey(provider="MASTER_KEY_PROVIDER_PKCS11")


def test_a_new_store_makes_a_key_that_cannot_leave_the_token(store, token, tmp_path):
    client = store.start(*token.flags, "--audit-log", tmp_path / "audit.log")
    client.create("k")
    signature, server = client.sign("k"), client.server
    assert not client.ChangeMasterKey().changed
    assert server.settings["master_key_provider"] == "pkcs11"
    assert server.events("master_key_created")
    assert not server.events("master_key_extractable")
    assert PIN not in server.metrics_text()
    assert server.stop() == 0
    assert PIN not in server.log_path.read_text() + (tmp_path / "audit.log").read_text()

    assert store.start(*token.flags).sign("k") == signature
    (key,) = token.keys()
    assert "AES length 32" in key and "wrap" not in key
    assert "sensitive, always sensitive, never extractable, local" in key
    assert [path.name for path in store.folder.iterdir()] == ["keys.db"]


@pytest.mark.parametrize("flags", ["--sensitive", "--sensitive --extractable"])
def test_a_key_from_pkcs11_tool_works_and_warns_if_extractable(store, token, flags):
    token.make_key(flags=flags)
    client = store.start(*token.flags)
    client.create("k")
    assert client.verifies("k", client.sign("k"))
    assert not client.ChangeMasterKey().changed
    warnings = client.server.events("master_key_extractable")
    assert len(warnings) == ("--extractable" in flags)
    assert not client.server.events("master_key_created") and len(token.keys()) == 1


def test_an_imported_key_opens_the_store_without_the_server(store, token):
    master_key = secrets.token_hex(16).encode()
    token.import_key(master_key)
    client = store.start(*token.flags)
    client.create("k")

    ((sealed,),) = store.sql("SELECT sealed_store_keys FROM store")
    assert sealed[:8] == token_key_id(master_key)
    store_keys = split(unseal(master_key, sealed[8:], "isosign-v1 store keys"), 32)
    (row,) = store.sql(VERSIONS)
    seed = open_private_key(store_keys, *row)[-32:]
    assert Ed25519PrivateKey.from_private_bytes(seed).sign(MESSAGE) == client.sign("k")


def test_each_way_to_name_the_key_opens_the_same_store(store, token):
    token.make_key(flags="--sensitive --id 0a0b")
    client = store.start(*token.flags)
    client.create("k")
    signature = client.sign("k")
    for uri in [
        token.uri(module=None),
        token.uri(module=None) + "&module-name=softhsm2",
        token.uri(module=None) + "&module-name=SoftHSM2",
        token.uri() + "&vendor=one&vendor=two",
        token.uri("token=vault;object=master;token=vault"),
        token.uri("\n  object=master;\n  type=secret-key\n  ").replace("&", "\n  &"),
        token.uri().replace("?", "? ").replace("&", "& "),
        token.uri().replace("file:", "FILE://LocalHost"),
        token.uri("token=vault;id=%0a%0b;type=secret-key"),
        token.uri("manufacturer=SoftHSM project;object=master"),
        token.uri().replace("file:", ""),
        token.uri().replace("file:", "file://"),
    ]:
        assert client.server.stop() == 0
        client = store.start(FLAG, uri)
        assert client.sign("k") == signature, uri


@pytest.mark.parametrize("how", ["flags", "variable"])
def test_two_uris_change_from_one_key_in_a_token_to_another(store, token, how):
    client = store.start(*token.flags)
    client.create("k")
    signature, old_id = client.sign("k"), client.Backup().master_key_id
    assert client.server.stop() == 0
    token.make_key("next")
    new, old = token.uri("token=vault;object=next"), token.uri()

    if how == "flags":
        client = store.start(FLAG, new, FLAG, old)
    else:
        variables = {"ISOSIGN_MASTER_KEY_PKCS11": f"{new} {old}"}
        client = store.connect(store.start_server(*store.flags, env=variables))
    assert client.Backup().master_key_id == old_id
    reply = client.ChangeMasterKey()
    assert reply.changed and reply.master_key_id != old_id
    assert client.server.stop() == 0
    assert reply.master_key_id in refusal(store, FLAG, old)
    assert store.start(FLAG, new).sign("k") == signature


def test_a_bad_uri_is_refused_with_its_cause_and_makes_no_key(store, token):
    start = "pkcs11:token=vault;object=master"
    for uri, cause in [
        (f"{start}?module-path={MODULE}&pin-value={PIN}", "pin-value"),
        (f"{start};pin-value={PIN}?module-path={MODULE}", "pin-value"),
        (f"{start}?module-path={MODULE};pin-value={PIN}", "pin-value"),
        (token.uri("token=vault;object=old;object=master"), "twice"),
        (token.uri(module="/absent.so") + f"&module-path={MODULE}", "twice"),
        (token.uri(f"token={'v' * 33};object=master"), "too long"),
        (token.uri(module=None) + "&module-name=softhsm", "no token fits"),
        (f"token=vault;pin={PIN}", "not an RFC 7512 URI"),
        (token.uri(f"object=master;pin={PIN}"), "does not define"),
        (token.uri("token=vault"), "names no key"),
        (token.uri("object=master;type=private"), "secret-key"),
        (f"{start}?module-path={MODULE}&pin-source=|/bin/true", "not a file"),
        (f"{start}?module-path={MODULE}", "needs a PIN"),
        (token.uri(pin_file=token.folder / "absent"), "there is no PIN"),
        (token.uri(module=token.folder / "absent.so"), "cannot load the module"),
        (token.uri("token=absent;object=master"), "no token fits"),
    ]:
        assert cause in refusal(store, FLAG, uri), uri
    token.add_token("second")
    assert "several tokens" in refusal(store, FLAG, token.uri("object=master"))
    assert token.keys() == []


def test_spaces_inside_a_label_are_kept(store, token):
    assert store.start(FLAG, token.uri("object=a & b ;token=vault")).server.stop() == 0
    assert store.start(FLAG, token.uri("object=a%20&%20b")).create("k").name == "k"


def test_a_name_may_have_the_words_pin_value(store, token):
    pin_file = token.pin_file.rename(token.folder / "pin-value")
    uri = token.uri("token=vault;object=pin-value", pin_file=pin_file)
    assert store.start(FLAG, uri).create("k").name == "k"


def test_a_key_that_does_not_fit_is_refused(store, token):
    token.make_key("short", "AES:16")
    token.make_key("generic", "GENERIC:32")
    des = token.folder / "des"
    des.write_bytes(b"124" * 8)  # Each byte has the odd parity that DES asks for.
    token.tool(f"--write-object {des} --type secrkey --key-type DES3:24 --label des")
    token.make_key("twin")
    token.make_key("twin")
    token.import_key(secrets.token_hex(8).encode())
    for label, cause in [
        ("short", "not an AES key of 256 bits"),
        ("generic", "not an AES key of 256 bits"),
        ("des", "not an AES key of 256 bits"),
        ("twin", "several keys"),
        ("master", "not an AES key of 256 bits"),
    ]:
        assert cause in refusal(store, FLAG, token.uri(f"token=vault;object={label}"))


def test_a_store_never_gets_a_second_key_in_place_of_its_own(store, token):
    assert store.start(*token.flags).server.stop() == 0
    before = store.snapshot()
    token.tool("--delete-object --type secrkey --label master")
    assert "no such key" in refusal(store, *token.flags)
    assert token.keys() == []
    token.make_key()
    assert "wrong master key" in refusal(store, *token.flags)
    assert store.snapshot() == before


def test_the_flags_that_forbid_creation_make_nothing(store, token):
    assert "--no-create" in refusal(store, *token.flags, "--no-create")
    assert list(store.folder.iterdir()) == []
    for more in [[], ["--init"]]:
        forbidden = ["--no-create-master-key", *more]
        assert "no such key" in refusal(store, *token.flags, *forbidden)
        assert "master.key" in refusal(store, *forbidden)
    assert token.keys() == [] and not store.master_key_file.exists()

    token.make_key()
    assert store.start(*token.flags, "--no-create-master-key").create("k").name == "k"


@pytest.mark.parametrize("form", ["{}", "{}\r\n", "\ufeff{}\r\n"])
def test_the_pin_file_is_read_as_people_save_it(store, token, form):
    token.pin_file.write_bytes(form.format(PIN).encode())
    assert store.start(*token.flags).create("k").name == "k"


def test_a_file_that_holds_no_pin_uses_up_no_try(store, token):
    for text in [b"", b"\n", PIN.encode("utf-16")]:
        token.pin_file.write_bytes(text)
        assert "there is no PIN" in refusal(store, FLAG, token.spied_uri())
    assert token.logins() == 0
    token.pin_file.write_text("a wrong one")
    assert "is wrong" in refusal(store, FLAG, token.spied_uri())
    assert token.logins() == 1


def test_a_wrong_pin_is_not_tried_again_until_its_file_changes(store, token):
    assert store.start().server.stop() == 0
    token.make_key()
    client = store.start(FLAG, token.spied_uri())
    client.create("k")
    for tries, wrong in enumerate(["first-mistake", "second-mistake"], 1):
        token.pin_file.write_text(wrong)
        for _ in range(3):
            code, message = status_of(move_to_token, client)
            assert code == "FAILED_PRECONDITION" and "is wrong" in message
            assert wrong not in message + client.server.log_path.read_text()
        assert token.logins() == tries
    token.pin_file.write_text(PIN)
    assert move_to_token(client).changed
    assert token.logins() == 3 and client.verifies("k", client.sign("k"))


@pytest.mark.deep
def test_a_key_that_leaves_the_token_is_missed_and_the_store_can_be_saved(store, token):
    client = store.start(*token.flags)
    client.create("k")
    signature = client.sign("k")
    token.tool("--delete-object --type secrkey --label master")
    wait_for(lambda: client.server.events("master_key_lost"))
    assert client.sign("k") == signature and client.Backup().warnings

    token.make_key()
    assert status_of(client.ChangeMasterKey)[0] == "FAILED_PRECONDITION"
    assert client.ChangeMasterKey(old_key_lost=True).changed
    wait_for(lambda: client.server.events("master_key_found"))
    assert client.server.stop() == 0
    assert store.start(*token.flags).sign("k") == signature
