"""Both Python clients against mock servers that fail, stall or are too old."""

import asyncio
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from mock_replica import fail, in_turn
from support.authority import Authority
from support.rpc_client import NOT_SERVING, SERVING
from support.waiting import PATIENCE, wait_for


@pytest.fixture
def signed(pb):
    return pb.SignResponse(signature=b"signature", key_version=1, algorithm="ed25519")


def stall(request, context):
    """Returns only once the caller has given up."""
    ended = threading.Event()
    if context.add_callback(ended.set):
        ended.wait(PATIENCE)
    return b""


@pytest.mark.parametrize(
    "failure",
    [fail("UNAVAILABLE"), fail("CANCELLED"), fail("RESOURCE_EXHAUSTED", pushback=0)],
    ids=["UNAVAILABLE", "CANCELLED", "RESOURCE_EXHAUSTED"],
)
def test_the_largest_message_is_retried(start_replica, new_client, signed, failure):
    replica = start_replica(Sign=in_turn(failure, signed))
    assert new_client(replica.address).sign("k", bytes(4 << 20)).key_version == 1
    assert len(replica.requests) == 2


def test_other_failures_are_final(isosign, start_replica, new_client):
    cases = [
        (fail("RESOURCE_EXHAUSTED"), isosign.ResourceExhausted),
        (fail("RESOURCE_EXHAUSTED", pushback=-1), isosign.ResourceExhausted),
        (fail("DEADLINE_EXCEEDED"), isosign.DeadlineExceeded),
        (fail("DATA_LOSS"), isosign.DataLoss),
        (fail("UNIMPLEMENTED"), isosign.Unsupported),
        (fail("INTERNAL"), isosign.InternalError),
        (b"", isosign.InternalError),
        (b"\x0a\xff", isosign.InternalError),
    ]
    replica = start_replica(Sign=in_turn(*(answer for answer, _ in cases)))
    client = new_client(replica.address)
    for count, (_, error) in enumerate(cases, 1):
        with pytest.raises(error):
            client.sign("k", b"")
        assert len(replica.requests) == count


def test_the_servers_hint_is_followed(isosign, start_replica, new_client, signed):
    soon, late = (fail("RESOURCE_EXHAUSTED", pushback=ms) for ms in (300, 3_600_000))
    replica = start_replica(Sign=in_turn(soon, signed, late))
    client, start = new_client(replica.address), time.monotonic()
    client.sign("k", b"")
    assert time.monotonic() - start >= 0.3
    with pytest.raises(isosign.ResourceExhausted) as caught:
        client.sign("k", b"")
    assert (caught.value.retry_after, len(replica.requests)) == (3600, 3)


def test_retries_come_to_an_end(isosign, start_replica, new_client):
    replica = start_replica(Sign=fail("UNAVAILABLE", "the store is down"))
    with pytest.raises(isosign.Unavailable, match="^the store is down$"):
        new_client(replica.address, retry_for=0).sign("k", b"")
    assert len(replica.requests) == 1
    with pytest.raises(isosign.Unavailable):
        new_client(replica.address, retry_for=0.2).sign("k", b"")
    assert 3 <= len(replica.requests) <= 5


def test_the_attempts_share_a_deadline(isosign, start_replica, new_client, signed):
    time_left = []

    def note_deadline(request, context):
        time_left.append(context.time_remaining())
        return signed

    busy = fail("RESOURCE_EXHAUSTED", pushback=500)
    replica = start_replica(Sign=in_turn(busy, note_deadline, note_deadline, stall))
    client = new_client(replica.address, timeout=9)
    client.sign("k", b"")
    client.sign("k", b"", timeout=float("inf"))
    assert time_left[0] < 8.7 and time_left[1] > 3600
    with pytest.raises(isosign.DeadlineExceeded, match="did not answer"):
        client.sign("k", b"", timeout=0.1)


def test_only_a_safe_rotation_is_retried(isosign, start_replica, new_client):
    lost, busy = fail("UNAVAILABLE"), fail("RESOURCE_EXHAUSTED", pushback=0)
    replica = start_replica(RotateKey=in_turn(busy, lost, lost, fail("ABORTED")))
    client = new_client(replica.address)
    with pytest.raises(isosign.Unavailable, match="may have made the change"):
        client.rotate_key("k")
    with pytest.raises(isosign.Aborted, match="may have made the change"):
        client.rotate_key("k", expected_version=1)
    assert [request.expected_version for request in replica.requests] == [0, 0, 1, 1]


def test_a_missing_echo_is_an_error(isosign, pb, start_replica, new_client, signed):
    valid = pb.VerifyResponse(verdict=pb.VERDICT_VALID, algorithm="ed25519")
    invalid = pb.VerifyResponse(verdict=pb.VERDICT_INVALID)
    replica = start_replica(
        Sign=in_turn(signed),
        Verify=in_turn(valid, valid, invalid, pb.VerifyResponse(verdict=9)),
        BatchSign=in_turn(pb.BatchSignResponse(results=[{"response": signed}])),
        BatchVerify=in_turn(pb.BatchVerifyResponse(results=[{"response": valid}])),
    )
    client, p1363 = new_client(replica.address), {"signature_format": "p1363"}
    other = {"algorithm": "ecdsa-p256"}
    for call in [
        lambda: client.sign("k", b"", **p1363),
        lambda: client.verify("k", b"", b"", **p1363),
        lambda: client.verify("k", b"", b"", **other),
        lambda: client.verify("k", b"", b"", **p1363),
        lambda: client.sign_many("k", [b""], **p1363)[0].unwrap(),
        lambda: client.verify_many("k", [(b"", b"")], **p1363)[0].unwrap(),
        lambda: client.verify_many("k", [(b"", b"")], **other)[0].unwrap(),
    ]:
        with pytest.raises(isosign.Unsupported, match="the server ignored"):
            call()
    with pytest.raises(isosign.InternalError, match="no verdict"):
        client.verify("k", b"", b"")


def messages_of(replica):
    return [[item.message for item in batch.requests] for batch in replica.requests]


@pytest.fixture
def sign_each(pb):
    """sign_each(failures) gives a BatchSign. A signature is a copy of its message."""

    def make(failures):
        def answer(item):
            if item.message not in failures:
                return {"response": {"signature": item.message}}
            code, pause = failures[item.message]
            number = grpc.StatusCode[code].value[0]
            return {"error": {"code": number, "message": code, "retry_after_ms": pause}}

        def handle(batch, context):
            return pb.BatchSignResponse(results=list(map(answer, batch.requests)))

        return handle

    return make


def test_a_batch_resends_only_what_may_succeed(start_replica, new_client, sign_each):
    failures = {
        b"busy": ("RESOURCE_EXHAUSTED", 20),
        b"missing": ("NOT_FOUND", 0),
        b"late": ("DEADLINE_EXCEEDED", 0),
        b"hopeless": ("RESOURCE_EXHAUSTED", 3_600_000),
        b"empty": ("OK", 0),
        b"down": ("UNAVAILABLE", 0),
    }
    handler = in_turn(sign_each(failures), fail("UNAVAILABLE"), sign_each({}))
    replica = start_replica(BatchSign=handler)
    results = new_client(replica.address).sign_many("k", [b"fine", *failures])
    assert messages_of(replica)[1:] == [[b"busy", b"late", b"down"]] * 2
    assert [r.unwrap().signature if r else type(r.error).__name__ for r in results] == [
        b"fine",
        b"busy",
        "NotFound",
        b"late",
        "ResourceExhausted",
        "InternalError",
        b"down",
    ]


def test_a_batch_shrinks_and_keeps_its_results(
    isosign, start_replica, new_client, sign_each
):
    handler = in_turn(fail("INVALID_ARGUMENT"), sign_each({}), b"")
    replica = start_replica(BatchSign=handler)
    results = new_client(replica.address).sign_many("k", [b"a"] * 1200)
    assert list(map(len, messages_of(replica))) == [1000, 500, 500]
    assert all(results[:500]) and len(results) == 1200
    assert {type(result.error) for result in results[500:]} == {isosign.InternalError}


def test_keys_are_listed_page_by_page(isosign, key_pb, start_replica, new_client):
    def page(token, *names):
        keys = [{"name": name, "security_status": 99} for name in names]
        return key_pb.ListKeysResponse(keys=keys, next_page_token=token)

    pages = [page("1", "a", "b"), page("2"), page("", "c"), page("again")]
    replica = start_replica(ListKeys=in_turn(*pages))
    client = new_client(replica.address)
    keys = client.list_keys()
    assert [(key.name, key.security) for key in keys] == [(n, "unknown") for n in "abc"]
    assert [request.page_token for request in replica.requests] == ["", "1", "2"]
    with pytest.raises(isosign.InternalError, match="circle"):
        client.list_keys()


def test_a_rotation_cannot_race_a_token(isosign, pb, start_replica, new_client):
    versions = [Ed25519PrivateKey.generate()]

    def encode(private):
        return private.public_key().public_bytes(
            Encoding.DER, PublicFormat.SubjectPublicKeyInfo
        )

    def get_public_key_and_rotate(request, context):
        key = {"key_version": len(versions), "public_key": encode(versions[-1])}
        versions.append(Ed25519PrivateKey.generate())
        return pb.GetPublicKeyResponse(public_keys=[key], algorithm="ed25519")

    def sign(request, context):
        number = request.key_version or len(versions)
        signature = versions[number - 1].sign(request.message)
        return pb.SignResponse(signature=signature, key_version=number)

    replica = start_replica(GetPublicKey=get_public_key_and_rotate, Sign=sign)
    client = new_client(replica.address)
    for index in range(3):
        token = client.sign_jwt("k", {"sub": "alice"})
        (jwk,) = isosign.PublicKey.from_bytes(encode(versions[index])).jwks()["keys"]
        assert jwt.get_unverified_header(token)["kid"] == jwk["kid"]
        assert jwt.decode(token, jwt.PyJWK(jwk).key, ["EdDSA"]) == {"sub": "alice"}


def test_calls_go_in_turn_to_the_serving_replicas(
    start_replica, new_client, signed, monkeypatch
):
    def shares():
        before = [len(replica.requests) for replica in replicas]
        for _ in range(6):
            client.sign("k", b"")
        return [len(replica.requests) - n for replica, n in zip(replicas, before)]

    replicas = [start_replica(Sign=in_turn(signed), health=NOT_SERVING) for _ in "123"]
    # This stands for a name that has three addresses.
    target = "ipv4:" + ",".join(replica.address for replica in replicas)
    monkeypatch.setattr("isosign._client.options.Options.target", target)
    client = new_client(replicas[0].address)
    assert client.is_serving() is False
    assert sum(shares()) == 6, "while none is serving, any will do"
    for replica in replicas[1:]:
        replica.set_health(SERVING)
    wait_for(lambda: shares() == [0, 3, 3])


def test_cancelling_a_task_cancels_its_call(isosign, start_replica):
    ended = threading.Event()
    replica = start_replica(Sign=lambda *call: (stall(*call), ended.set())[0])

    async def cancel_a_call():
        async with isosign.AsyncClient(replica.address) as client:
            task = asyncio.create_task(client.sign("k", b""))
            await asyncio.to_thread(wait_for, lambda: replica.requests)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert await asyncio.to_thread(ended.wait, PATIENCE / 2)

    asyncio.run(cancel_a_call())


def test_a_client_stays_in_its_event_loop(isosign, start_replica, loop):
    client = isosign.AsyncClient(start_replica().address)
    assert asyncio.run_coroutine_threadsafe(client.is_serving(), loop).result()
    with pytest.raises(isosign.FailedPrecondition, match="make a new client"):
        asyncio.run(client.is_serving())
    asyncio.run_coroutine_threadsafe(client.close(), loop).result()


def test_a_client_may_be_made_before_a_fork(python_package, start_replica):
    code = """if True:
        import os, sys, isosign
        client = isosign.Client(sys.argv[1])
        if os.fork():
            os.wait()
        print(client.is_serving(), flush=True)
    """
    assert python_package.run(code, start_replica().address) == "True\nTrue\n"


def test_a_call_after_a_fork_fails_and_does_not_hang(python_package, start_replica):
    code = """if True:
        import os, sys, isosign
        with isosign.Client(sys.argv[1]) as client:
            client.is_serving()
        if os.fork() == 0:
            try:
                isosign.Client(sys.argv[1]).is_serving()
            except isosign.FailedPrecondition as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()
    """
    assert "was forked" in python_package.run(code, start_replica().address)


def test_a_proof_that_is_cancelled_at_any_moment_raises_that(isosign, server):
    async def cancel_proofs():
        async with isosign.AsyncClient(server.address) as client:
            await client.create_key("k", "chaum-p256")
            key = await client.public_key("k")
            signature = (await client.sign("k", b"")).signature
            for step in range(200):
                proof = asyncio.create_task(client.confirm("k", key, b"", signature))
                await asyncio.sleep(step % 50 * 0.0002)
                proof.cancel()
                await asyncio.wait([proof])
                assert proof.cancelled() or proof.result().holds

    asyncio.run(cancel_proofs())


def test_a_key_that_is_not_the_certificates_is_named(isosign, certs):
    files = {"tls_cert": "alice.crt", "tls_key": "server.key", "tls_ca": "ca.crt"}
    with pytest.raises(isosign.InvalidArgument, match="may not match|KEY_VALUES"):
        isosign.Client("127.0.0.1:1", **{k: certs / v for k, v in files.items()})


def test_bad_options_are_refused(isosign):
    for address in ["", "localhost", "localhost:0", "::1:80", "http://localhost:80"]:
        with pytest.raises(isosign.InvalidArgument, match="HOST:PORT"):
            isosign.Client(address)
    files = {"tls_cert": "a", "tls_key": "b", "tls_ca": "c"}
    for options, complaint in [
        ({"tls_ca": "ca.crt"}, "all of"),
        ({"tls_server_name": "isosignd"}, "all of"),
        ({**files, "tls_server_name": ".example.org"}, "not a DNS name"),
        ({"timeout": float("nan")}, "positive"),
        ({"retry_for": -1}, "at least 0"),
    ]:
        with pytest.raises(isosign.InvalidArgument, match=complaint):
            isosign.Client("127.0.0.1:1", **options)


class TlsFiles:
    """A client's three files, in `folder`."""

    def __init__(self, folder):
        self.paths = {name: folder / name for name in ["tls_cert", "tls_key", "tls_ca"]}

    def write(self, contents):
        """Replaces the files. None stands for a missing one."""
        for name, text in contents.items():
            self.paths[name].unlink(missing_ok=True)
            if text is not None:
                self.paths[name].write_bytes(text)


def contents_for(name, authority, days=2):
    key, cert = authority.issue(subject=name, days=days)
    return {"tls_cert": cert, "tls_key": key, "tls_ca": authority.pem}


def half(text):
    return text[: len(text) // 2]


@pytest.fixture
def authority():
    return Authority()


@pytest.fixture
def files(tmp_path, authority, monkeypatch, isosign):
    """Files that name their caller "old", and that clients read before each call."""
    monkeypatch.setattr("isosign._client.tls._SECONDS_BETWEEN_READS", 0)
    files = TlsFiles(tmp_path)
    files.write(contents_for("old", authority))
    return files


@pytest.fixture
def sign_with_name(pb):
    """A handler whose signature is the common name in its caller's certificate."""

    def handle(request, context):
        (name,) = context.auth_context()["x509_common_name"]
        return pb.SignResponse(signature=name)

    return handle


def test_a_replaced_ca_is_used(
    isosign, start_replica, new_client, files, sign_with_name
):
    successor = Authority()
    replica = start_replica(Sign=sign_with_name, authority=successor)
    client = new_client(replica.address, **files.paths)
    with pytest.raises(isosign.Unavailable):
        client.sign("k", b"")
    # From 2050 on, a certificate writes its times in another form.
    files.write(contents_for("new", successor, days=20_000))
    assert client.sign("k", b"").signature == b"new"


def test_the_old_files_stay_until_the_new_ones_are_whole(
    isosign, start_replica, new_client, authority, files, sign_with_name, caplog
):
    replica = start_replica(Sign=sign_with_name, authority=authority)
    client = new_client(replica.address, **files.paths)
    whole = contents_for("new", authority)
    cert, key, ca = whole.values()
    for damage in [
        {"tls_cert": half(cert)},
        {"tls_ca": half(ca)},
        {"tls_cert": cert + half(cert)},
        {"tls_ca": ca + half(ca)},
        {"tls_key": half(key)},
        {"tls_ca": b""},
        {"tls_key": authority.issue()[0]},
        {"tls_key": None},
        contents_for("expired", authority, days=-1),
    ]:
        files.write({**whole, **damage})
        caplog.clear()
        assert [client.sign("k", b"").signature for _ in "12"] == [b"old", b"old"]
        assert caplog.text.count("The old TLS files stay in use") == 1
        with pytest.raises(isosign.InvalidArgument, match=next(iter(damage))):
            new_client(replica.address, **files.paths)
    files.write(whole)
    assert client.sign("k", b"").signature == b"new"


def test_a_pipe_is_read_once(
    start_replica, new_client, authority, files, sign_with_name, caplog
):
    replica = start_replica(Sign=sign_with_name, authority=authority)
    reader, writer = os.pipe()
    with open(writer, "wb") as pipe:
        pipe.write(files.paths["tls_key"].read_bytes())
    with open(reader, "rb"):
        paths = {**files.paths, "tls_key": f"/dev/fd/{reader}"}
        client = new_client(replica.address, **paths)
    assert client.sign("k", b"").signature == b"old"
    assert "The old TLS files stay in use" not in caplog.text


def test_old_channels_close_after_their_last_call(
    start_replica, new_client, authority, files, sign_with_name
):
    release = threading.Event()

    def sign_later(request, context):
        release.wait(PATIENCE)
        return sign_with_name(request, context)

    replica = start_replica(Sign=sign_later, authority=authority)
    client = new_client(replica.address, retry_for=0, **files.paths)
    with ThreadPoolExecutor(2) as threads:
        old = threads.submit(client.sign, "k", b"")
        wait_for(lambda: len(replica.requests) == 1)
        files.write(contents_for("new", authority))
        new = threads.submit(client.sign, "k", b"")
        wait_for(lambda: len(replica.requests) == 2)
        release.set()
        assert (old.result().signature, new.result().signature) == (b"old", b"new")
    wait_for(lambda: replica.connections() == 1)
    client.close()
    wait_for(lambda: replica.connections() == 0)
