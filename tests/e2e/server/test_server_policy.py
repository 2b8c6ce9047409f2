"""The policy file: its form, its callers and patterns, and its reloading."""

import queue

import pytest
from support.authority import DOMAIN, Authority, uri
from cryptography.x509 import DNSName
from support.rpc_client import code_of
from support.waiting import PATIENCE, wait_for

ME = "ipv4:127.0.0.1"
DENIED = "PERMISSION_DENIED"


@pytest.fixture
def policy(tmp_path):
    return tmp_path / "policy.txt"


def save(policy, text):
    draft = policy.with_suffix(".draft")
    draft.write_bytes(text.encode())
    draft.rename(policy)


def readable(client, names):
    """Those of the names that the policy lets the client ask about."""
    codes = {name: code_of(client.key, name) for name in names}
    assert set(codes.values()) <= {"OK", "NOT_FOUND", DENIED}
    return [name for name in names if codes[name] != DENIED]


def test_the_file_is_read_as_people_save_it(start_server, connect, policy):
    lines = [f"{ME} read a,b", "# A comment.", f"{ME} sign,verify c/*"]
    for text in [
        "\n".join(lines),
        "\r\n".join(lines) + "\r\n",
        "\r".join(lines) + "\r",
        "\ufeff" + "\r\n".join(lines),
        "\n\n" + "\n \t\n".join(lines) + "\n\n",
        "".join(f"  {line} \t \r\n" for line in lines),
        "".join(line.replace(" ", "\t \t") + " # d, caf\u00e9\n" for line in lines),
        "\n".join(lines).ljust(2**20, "\n"),
    ]:
        save(policy, text)
        server = start_server("--policy", policy)
        names = readable(connect(server), ["a", "b", "c/1", "d"])
        assert names == ["a", "b", "c/1"], repr(text[:200])
        assert len(server.events("policy_loaded")) == 1
        server.kill()


def test_a_bad_file_stops_the_start_and_is_named(start_server, policy):
    def refusal():
        server = start_server("--policy", policy, wait=False)
        assert server.process.wait(PATIENCE) == 1
        message = server.events("start_failed")[0]["message"]
        assert str(policy) in message
        return message.replace(str(policy), "")

    refusal()
    for line in [
        f"{ME} sign",
        f"{ME} sign a b",
        f"{ME} sing a",
        f"{ME} sign, a",
        f"{ME},bob sign a",
        f"{ME} sign a,,b",
        f"{ME} sign a*b",
        f"{ME} sign a;b",
        f"{ME} backup a",
        f"{ME} sign,verify-supplied a/*",
        "*.example.org sign a",
    ]:
        save(policy, f"{ME} read a\r\n" + "\r\n" * 35 + line)
        assert "37" in refusal(), line
    save(policy, "\n" * (2**20 + 1))
    assert "1 MiB" in refusal()


def test_an_empty_policy_denies_everything(start_server, connect, policy):
    save(policy, "# Nobody yet.\n")
    client = connect(start_server("--policy", policy))
    assert code_of(client.ListAlgorithms) == code_of(client.create, "k") == DENIED


def test_a_key_pattern_is_a_whole_name_or_a_prefix(start_server, connect, policy):
    save(policy, f"{ME} read exact,team/*,a_c,a.d\n")
    client = connect(start_server("--policy", policy))
    granted = ["exact", "team/", "team/a", "team/a/b", "a_c", "a.d"]
    others = ["Exact", "exac", "exact2", "team", "teams/a", "x/team/a", "abc", "abd"]
    assert readable(client, granted + others) == granted


def test_a_caller_is_its_first_uri_or_dns_name_or_its_address(
    start_server, connect, policy, tmp_path
):
    lines = [f"{DOMAIN}alice read uri", f"{DOMAIN}web/* read prefix"]
    lines += ["host.example.org read dns", f"{ME} read address"]
    save(policy, "\n".join(lines))
    authority, host = Authority(), DNSName("host.example.org")
    server = start_server("--policy", policy, *authority.server_flags(tmp_path))
    for names, keys in [
        ([uri("alice")], ["uri"]),
        ([host, uri("alice"), uri("web/1")], ["uri"]),
        ([uri("bob"), uri("alice"), host], []),
        ([uri("alice2")], []),
        ([uri("*")], []),
        ([uri("web/1")], ["prefix"]),
        ([uri("web")], []),
        ([DNSName("Host.Example.ORG"), DNSName("other.example.org")], ["dns"]),
        ([DNSName("other.example.org"), host], []),
        ([DNSName("*.example.org")], []),
        ([], ["address"]),
    ]:
        client = connect(server, authority.credentials(*names))
        assert readable(client, ["uri", "prefix", "dns", "address"]) == keys, names


def test_neither_a_list_nor_its_tokens_show_a_forbidden_key(store, policy):
    granted = ["b/1", "b/2", "b/3", "d", "f_1", "f_2"]
    hidden = ["a-secret", "b-secret", "c-secret", "d-secret", "fXsecret", "z-secret"]
    save(policy, f"{ME} sign b/*,b/2,b/1*,e\n{ME} rotate f_*,d\n{ME} backup *\n")

    def listings(names):
        """The pages of each size, once the store has these keys too."""
        client = store.start()
        for name in names:
            client.create(name)
        client.server.kill()
        client = store.start("--policy", policy)
        sizes = [1, 2, 4, 100]
        for size in sizes:
            assert client.names(page_size=size) == granted
        pages = [client.pages("ListKeys", page_size=size) for size in sizes]
        client.server.kill()
        return pages

    assert listings(granted) == listings(hidden)


def test_a_changed_file_applies_and_a_bad_one_does_not(start_server, connect, policy):
    save(policy, f"{ME} read first\n")
    server = start_server("--policy", policy)
    client, names = connect(server), ["first", "later", "third"]
    assert readable(client, names) == ["first"]

    save(policy, f"{ME} read later\n")  # Of the same size.
    wait_for(lambda: readable(client, names) == ["later"])

    save(policy, f"{ME} read third\n" + "\n" * 35 + f"{ME} raed first\n")
    (line,) = wait_for(lambda: server.events("policy_reload_failed"))
    assert "37" in line["message"].replace(str(policy), "")
    assert readable(client, names) == ["later"]

    policy.unlink()
    wait_for(lambda: len(server.events("policy_reload_failed")) == 2)
    assert readable(client, names) == ["later"]

    save(policy, f"{ME} read third\n")
    wait_for(lambda: len(server.events("policy_loaded")) == 3)
    assert readable(client, names) == ["third"]
    wait_for(lambda: server.metric("isosign_policy_loads_total", result="ok") == 3)
    assert server.metric("isosign_policy_loads_total", result="failed") == 2


def test_a_call_that_was_opened_earlier_gets_the_policy_of_its_request(
    api, start_server, connect, policy
):
    save(policy, f"{ME} all *")
    client = connect(start_server("--policy", policy))
    client.create("k")
    requests = queue.Queue()
    sign = client.channel.stream_unary("/isosign.v1.SignerService/Sign")
    call = sign.future(iter(requests.get, None), timeout=PATIENCE)
    save(policy, f"{ME} read *")
    wait_for(lambda: code_of(client.sign, "k") == DENIED)
    requests.put(api.SignRequest(key_name="k", message=b"m").SerializeToString())
    requests.put(None)
    assert call.code().name == DENIED
