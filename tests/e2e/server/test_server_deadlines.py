"""A batch that is too long for its deadline."""

from support.rpc_client import MESSAGE, item_codes


def test_a_long_batch_gives_the_items_that_fit(api, start_server, connect):
    client = connect(start_server("--workers", 1))
    client.create("slow", "isopok-p434-ed25519")
    client.create("quick")
    client.sign("quick")
    # The slow items need 8 s on the fastest machine that we know.
    names = ["quick"] + ["slow"] * 110
    items = [{"key_name": name, "message": MESSAGE} for name in names]
    reply = client.stubs["BatchSign"](api.BatchSignRequest(requests=items), timeout=4)
    codes = item_codes(reply)
    assert client.verifies("quick", reply.results[0].response.signature)
    assert set(codes) <= {"OK", "RESOURCE_EXHAUSTED", "DEADLINE_EXCEEDED"}
    assert codes[-1] != "OK"
