"""BatchSign and BatchVerify."""

import hashlib
import re

import pytest
from support.rpc_client import MESSAGE, code_of, item_codes, status_of


@pytest.fixture
def client(server, connect):
    client = connect(server)
    for name in ["k", "off"]:
        client.create(name)
    client.create("u", "chaum-p256")
    client.rotate("k")
    client.change("disable", "off")
    return client


def check_items_against_single_calls(client, rpc, cases):
    """`cases` has a request and its code for each item. Gives the batch's results."""
    reply = client.call(f"Batch{rpc}", requests=[request for request, _ in cases])
    codes = [code for _, code in cases]
    assert item_codes(reply) == codes
    for code in set(codes):
        labels = {"method": f"Batch{rpc}", "code": code}
        count = client.server.metric("isosign_request_items_total", **labels)
        assert count == codes.count(code)
    labels = {"method": f"Batch{rpc}", "code": "OK"}
    assert client.server.metric("isosign_requests_total", **labels) == 1
    for (request, code), result in zip(cases, reply.results):
        if code == "OK":
            assert result.response == client.call(rpc, **request)
        else:
            alone = status_of(client.call, rpc, **request)
            assert alone == (code, result.error.message)
    return reply.results


def test_each_item_signs_or_fails_as_it_would_alone(client):
    good = {"key_name": "k", "message": MESSAGE}
    digest = {"sha512": hashlib.sha512(MESSAGE).digest()}
    cases = [
        ({**good, "key_name": "absent"}, "NOT_FOUND"),
        (good, "OK"),
        ({**good, "key_version": 1}, "OK"),
        ({**good, "key_version": 3}, "NOT_FOUND"),
        ({**good, "key_name": "off"}, "FAILED_PRECONDITION"),
        ({**good, "message": b""}, "OK"),
        ({**good, "context": b"ed25519 binds none"}, "INVALID_ARGUMENT"),
        ({**good, "message": bytes(4 * 2**20 + 1)}, "INVALID_ARGUMENT"),
        ({"key_name": "u", "digest": digest, "context": b"c"}, "OK"),
        ({"key_name": "u", "digest": {"sha512": b"short"}}, "INVALID_ARGUMENT"),
        ({"key_name": "k"}, "INVALID_ARGUMENT"),
        ({}, "INVALID_ARGUMENT"),
    ]
    check_items_against_single_calls(client, "Sign", cases)


def test_each_item_is_verified_or_fails_as_it_would_alone(client):
    signed = {"message": MESSAGE, "signature": client.sign("k", 1)}
    good = {**signed, "key_name": "k"}
    cases = [
        (good, "OK"),
        ({**good, "message": b"another"}, "OK"),
        ({**good, "signature": b"short"}, "OK"),
        ({**good, "key_version": 2}, "OK"),
        ({**signed, "public_key": client.public_key("k", 1)}, "OK"),
        ({**signed, "public_key": b"no key"}, "INVALID_ARGUMENT"),
        ({**good, "key_name": "absent"}, "NOT_FOUND"),
        ({**good, "key_name": "off"}, "FAILED_PRECONDITION"),
        ({**good, "key_name": "u"}, "FAILED_PRECONDITION"),
        (signed, "INVALID_ARGUMENT"),
    ]
    results = check_items_against_single_calls(client, "Verify", cases)
    valid, invalid = client.api.VERDICT_VALID, client.api.VERDICT_INVALID
    verdicts = [result.response.verdict for result in results[:5]]
    assert verdicts == [valid, invalid, invalid, invalid, valid]


def test_a_batch_has_from_0_to_1000_items_and_keeps_their_order(client):
    items = [{"key_name": "k", "message": b"%d" % number} for number in range(1000)]
    for rpc in ["BatchSign", "BatchVerify"]:
        assert item_codes(client.call(rpc)) == []
        code, message = status_of(client.call, rpc, requests=items + items[:1])
        assert code == "INVALID_ARGUMENT" and re.search(r"\b1,?000\b", message)
    assert client.server.metric("isosign_request_items_total") == 0

    for item, result in zip(items, client.BatchSign(requests=items).results):
        item["signature"] = result.response.signature
    items[700]["message"] = b"another"
    results = client.BatchVerify(requests=items).results
    valid = [result.response.verdict == client.api.VERDICT_VALID for result in results]
    assert valid == [number != 700 for number in range(1000)]


def test_a_batch_whose_reply_could_pass_4_mib_is_refused_before_any_work(client):
    client.create("large", "isopok-p434")
    algorithms = {each.name: each for each in client.ListAlgorithms().algorithms}
    most = 4 * 2**20 // algorithms["isopok-p434"].max_signature_size
    rounds = client.server.metric("isosign_batch_rounds_sum")
    items = [{"key_name": "large", "message": MESSAGE}] * (2 * most)
    code, message = status_of(client.BatchSign, requests=items)
    assert code == "INVALID_ARGUMENT"
    numbers = map(int, re.findall(r"\d+", message))
    assert any(0.9 * most <= number <= most for number in numbers), message
    assert client.server.metric("isosign_batch_rounds_sum") == rounds


def test_a_request_over_5_mib_is_refused(client):
    items = [{"key_name": "k", "message": bytes(2**20)}] * 5
    assert code_of(client.BatchSign, requests=items) == "RESOURCE_EXHAUSTED"
    assert item_codes(client.BatchSign(requests=items[1:])) == ["OK"] * 4
