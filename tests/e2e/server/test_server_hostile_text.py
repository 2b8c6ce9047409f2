"""Names and contexts from callers stay text in SQL, the logs and the metrics."""

import re

from support.audit_log import AuditLog, read_lines
from support.rpc_client import MESSAGE, code_of, item_codes

HOSTILE = [
    "EVIL'; DROP TABLE key_versions; --",
    "EVIL' OR '1'='1",
    'EVIL"}\n{"event":"forged","outcome":"OK"}',
    'EVIL"} 1\nisosign_forged{a="',
    "EVIL\r\n\x1b[2J\x00\x7f",
    "EVIL\\",
    "EVIL%s%n$1{0}",
    "EVIL\u202e\u2028\U0001f511",
]


def check_traces(server):
    lines = read_lines(server.log_path)
    assert "forged" not in [line["event"] for line in lines]
    assert not re.search("EVIL|forged|DROP", server.metrics_text())


def test_a_malformed_name_reaches_neither_the_store_nor_the_audit_log(store, tmp_path):
    audit = AuditLog(tmp_path)
    client = store.start(*audit.flags, "--log-level", "debug")
    client.create("EVIL")
    before = store.snapshot()
    audit.news()
    names = [*HOSTILE, "", "EVIL\0", "EVIL ", "../EVIL", "-EVIL", "EVIL" + "x" * 125]
    for name in names:
        codes = [code_of(call, name) for call in [client.create, client.rotate]]
        codes += [code_of(call, name) for call in [client.key, client.public_key]]
        codes += [code_of(client.sign, name), code_of(client.change, "destroy", name)]
        codes += [code_of(client.create, "k", f"x{name}")]
        items = [{"key_name": name, "message": MESSAGE}]
        codes += item_codes(client.BatchSign(requests=items))
        assert set(codes) == {"INVALID_ARGUMENT"}, name
    lines = audit.news()
    assert len(lines) >= len(names) * len(codes) and "EVIL" not in str(lines)

    (page,) = client.backup()
    for name in HOSTILE:
        page.keys[0].name = name
        if code_of(client.restore, [page]) != "INVALID_ARGUMENT":
            assert client.restore([page])[:3] == (0, 0, 0)
    assert store.snapshot() == before
    check_traces(client.server)


def test_a_name_that_looks_like_sql_or_a_path_is_only_a_name(store):
    client = store.start("--log-level", "debug")
    names = "DROP-- EVIL/../EVIL EVIL EVIL_ EVILx NULL 0x41 1 1.0".split()
    for name in names:
        client.create(name)
    assert client.names(page_size=1) == sorted(names)
    assert len({client.sign(name) for name in names}) == len(names)
    check_traces(client.server)


def test_a_context_is_text_in_the_audit_log_and_nowhere_else(
    start_server, connect, tmp_path
):
    audit = AuditLog(tmp_path)
    client = connect(start_server(*audit.flags, "--log-level", "debug"))
    client.create("u", "chaum-p256")
    public_key = client.public_key("u")
    audit.news()
    contexts = [text.encode() for text in HOSTILE]
    contexts += [b"EVIL\xff", b"EVIL\xe2\x82", b"EVIL\xc0\xa2", bytes(range(255))]
    for context in contexts:
        claim = ["u", public_key, client.sign("u", context=context)]
        assert not client.proves("Disavow", *claim, context=context)
        logged = [line["context"] for line in audit.news()]
        assert logged == [context.decode(errors="replace")] * 2

    assert code_of(client.sign, "u", context=b"EVIL" * 64) == "INVALID_ARGUMENT"
    assert code_of(client.sign, "u", context=b"EVIL" * 2**18) == "INVALID_ARGUMENT"
    assert len(str(audit.news())) < 2000
    assert "EVIL" not in client.server.log_path.read_text()
    check_traces(client.server)
