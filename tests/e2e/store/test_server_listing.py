"""The pages of ListKeys, on both stores."""

import pytest
from support.rpc_client import code_of

NAMES = ["0", "B", "Z", "a", "a-b", "a.b", "a/b", "a0", "aB", "a_b", "ab", "z" * 128]


def test_pages_give_each_key_once_in_the_order_of_bytes(store):
    client = store.start()
    assert client.names() == []
    for name in reversed(NAMES):
        client.create(name)
    for size in [1, 5, len(NAMES), len(NAMES) + 1, 2**32 - 1]:
        pages = client.pages("ListKeys", page_size=size)
        assert [key.name for page in pages for key in page.keys] == NAMES
        assert max(len(page.keys) for page in pages) == min(size, len(NAMES))
    described = client.key("0")
    described.ClearField("versions")
    assert pages[0].keys[0] == described


def test_a_token_outlives_new_keys_and_a_restart(store):
    client = store.start()
    for name in "bdf":
        client.create(name)
    token = client.ListKeys(page_size=2).next_page_token
    for name in "ace":
        client.create(name)
    assert client.server.stop() == 0
    page = store.start().ListKeys(page_token=token)
    assert [key.name for key in page.keys] == ["e", "f"] and not page.next_page_token


def test_a_malformed_token_is_refused(store):
    client = store.start()
    for rpc in ["ListKeys", "Backup"]:
        for token in ["' OR 1=1 --", "a\0b", "\u202e", "x" * 10_000]:
            assert code_of(client.call, rpc, page_token=token) == "INVALID_ARGUMENT"


@pytest.mark.deep
def test_a_page_has_100_keys_by_default_and_1000_at_most(store):
    client = store.start()
    names = [client.create(f"{number:04}").name for number in range(1001)]
    for size, first in [(0, 100), (1000, 1000), (1001, 1000)]:
        assert len(client.ListKeys(page_size=size).keys) == first
        assert client.names(page_size=size) == names
