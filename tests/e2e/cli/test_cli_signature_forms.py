"""Signatures as text and as r and s, and digests in place of files."""

import base64
import hashlib
from pathlib import Path

import pytest
from support.cli_runner import cli_fixture, offline_fixture, openssl  # noqa: F401
from cryptography.hazmat.primitives.asymmetric import ec, utils

VERIFY = ["verify k", "verify --public-key k.pem"]
OPENSSL_VERIFY = "dgst -sha256 -verify k.pem -signature sig message"


def sign(cli, algorithm):
    cli(f"key create k --algorithm {algorithm}")
    cli("key public k --out k.pem")
    cli("sign k message --out sig")
    return Path("sig").read_bytes()


def save(data):
    Path("message.sig").write_bytes(data.encode() if isinstance(data, str) else data)
    return "message.sig"


def p1363(der):
    return b"".join(n.to_bytes(32, "big") for n in utils.decode_dss_signature(der))


def digest_of(name, kind):
    return f"--digest={kind}:{hashlib.new(kind, Path(name).read_bytes()).hexdigest()}"


def test_a_signature_is_written_as_text(cli):
    raw = sign(cli, "ed25519")
    for encoding, text in {
        "base64": base64.b64encode(raw).decode(),
        "hex": raw.hex(),
    }.items():
        flag = f"--encoding {encoding}"
        assert cli.json(f"sign k message --out sig {flag}")["signature_size"] == 64
        cli(f"batch sign k message {flag}")
        assert Path("sig").read_text() == Path("message.sig").read_text() == text + "\n"
        cli(f"batch verify k message {flag}")


@pytest.mark.parametrize("verify", VERIFY)
def test_text_is_read_as_people_save_it(cli, verify):
    raw = sign(cli, "ed25519")
    for encoding, text in [
        ("base64", base64.encodebytes(raw)),
        ("base64", b"\xef\xbb\xbf " + base64.encodebytes(raw).replace(b"\n", b"\r\n")),
        ("base64", base64.urlsafe_b64encode(raw).rstrip(b"=")),
        ("hex", raw.hex()),
        ("hex", "\ufeff" + raw.hex(" ").upper() + "\r\n"),
    ]:
        cli(f"{verify} message {save(text)} --encoding {encoding}")
        cli(f"{verify} other {save(text)} --encoding {encoding}", exits=1)


def test_text_that_does_not_decode_gets_no_verdict(cli):
    raw = sign(cli, "ed25519")
    text = base64.b64encode(raw).decode()
    for encoding, data, cause in [
        ("hex", raw.hex()[:-1], "not hex"),
        ("hex", "a", "not hex"),
        ("hex", text, "not hex"),
        ("base64", text + text, "not base64"),
        ("base64", f"-----BEGIN A-----\n{text[:-2]}\n-----END A-----", "not base64"),
        ("base64", text.encode("utf-16"), "not UTF-8"),
        ("base64", raw, "leave out --encoding"),
        ("base64", text * 100, "too long"),
    ]:
        assert cause in cli.fails(f"verify k message --encoding {encoding}", save(data))
    cli(f"verify k message {save('')} --encoding hex", exits=1)


@pytest.mark.parametrize("algorithm", ["ecdsa-p256", "ed25519", "isopok-p434-ed25519"])
def test_an_invalid_verdict_names_the_likely_cause(cli, algorithm):
    raw = sign(cli, algorithm)
    forms = [
        (base64.encodebytes(raw), "--encoding base64"),
        (raw.hex() + "\n", "--encoding hex"),
        (raw + b"\n", "newline"),
        (raw + b"\r\n", "newline"),
    ]
    if algorithm == "ecdsa-p256":
        forms.append((p1363(raw), "--signature-format p1363"))
    for data, cause in forms:
        for verify in VERIFY:
            assert cause in cli.json(f"{verify} message", save(data), exits=1)["reason"]
        assert cause in cli("batch verify k message", exits=1)


def test_a_signature_that_is_only_wrong_gets_no_guess(cli):
    sign(cli, "ecdsa-p256")
    reason = cli.json("verify --public-key k.pem other sig", exits=1)["reason"]
    assert reason == "the signature does not match the message and the key"


def test_ecdsa_is_written_as_r_and_s(cli):
    sign(cli, "ecdsa-p256")
    # Among this many, some r or s starts with a zero byte 19 times in 20.
    files = [f"file{number}" for number in range(400)]
    for name in files:
        Path(name).write_text(name)
    cli("batch sign k message --signature-format p1363", *files)
    assert {Path(f"{name}.sig").stat().st_size for name in files} == {64}
    cli("batch verify k --signature-format p1363", *files)

    pair = Path("message.sig").read_bytes()
    r, s = int.from_bytes(pair[:32], "big"), int.from_bytes(pair[32:], "big")
    Path("sig").write_bytes(utils.encode_dss_signature(r, s))
    openssl(OPENSSL_VERIFY)


@pytest.mark.parametrize("verify", VERIFY)
def test_ecdsa_is_read_as_r_and_s(cli, verify):
    der = sign(cli, "ecdsa-p256")
    check = f"{verify} message --signature-format p1363"
    cli(check, save(p1363(der)))
    cli(check, save(base64.urlsafe_b64encode(p1363(der))), "--encoding=base64")
    assert "it is DER" in cli(check, "sig", exits=1)
    assert "exactly 64 bytes" in cli(check, save(p1363(der)[1:]), exits=1)
    cli(check, save(bytes(64)), exits=1)
    cli(f"{verify} message sig --signature-format der")


def test_only_ecdsa_has_two_formats(cli):
    sign(cli, "ed25519")
    for command in ["sign k message --out sig", "verify k message sig"]:
        assert "for ECDSA" in cli.fails(f"{command} --signature-format p1363")


@pytest.mark.parametrize("algorithm", ["chaum-p256", "sius-p764"])
def test_a_badly_saved_signature_is_not_disavowed(cli, algorithm):
    raw = sign(cli, algorithm)
    claim = "k message --public-key k.pem --allow-broken"
    forms = [
        (raw + b"\n", "newline"),
        (raw + b"\r\n", "newline"),
        (b"\x02".ljust(len(raw) - 1, b"\xff") + b"\n", "newline"),
        (base64.encodebytes(raw), "--encoding base64"),
        (raw.hex(), "--encoding hex"),
        (raw.hex()[: len(raw)], "text"),
        (raw.hex().encode("utf-16"), "UTF-16"),
        (raw[:-2] + b"\xff", f"it has {len(raw) - 1}"),
        (raw + b"\0", "it has more"),
        (b"", "it has 0"),
    ]
    if algorithm == "chaum-p256":
        forms.append((b"\x04" + raw[1:-1] + b"\xff", "02 or 03"))
    for data, cause in forms:
        for verb in ["confirm", "disavow"]:
            assert cause in cli.fails(f"{verb} {claim} {save(data)}")
    cli.fails(f"disavow {claim} /dev/zero")
    cli.fails(f"disavow {claim} {save(raw.hex())} --encoding base64")
    cli.fails(f"disavow {claim} {save(raw.hex() + '0a')} --encoding hex")


def test_a_sound_point_that_ends_like_a_line_is_disavowed_with_a_warning(cli):
    sign(cli, "chaum-p256")
    point = b""
    while not point.endswith(b"\n"):
        numbers = ec.generate_private_key(ec.SECP256R1()).public_key().public_numbers()
        point = b"\x02" + numbers.x.to_bytes(32, "big")
    report = cli.json(f"disavow k message {save(point)} --public-key k.pem")
    assert report["outcome"] == "proved" and "newline" in report["warnings"][0]


def test_proofs_take_text_and_digests(cli):
    text = save(base64.b64encode(sign(cli, "chaum-p256")))
    claim = f"k {text} --public-key k.pem --encoding base64"
    cli(f"confirm {claim}", digest_of("message", "sha512"))
    cli(f"disavow {claim}", digest_of("message", "sha512"), exits=1)
    cli(f"disavow {claim}", digest_of("other", "sha512"))


def test_a_digest_stands_for_its_file(cli):
    sign(cli, "ecdsa-p256")
    Path("sig").unlink()
    cli("sign k --out sig", digest_of("message", "sha256"))
    openssl(OPENSSL_VERIFY)
    for verify in VERIFY:
        cli(f"{verify} sig", digest_of("message", "sha256"))
        cli(f"{verify} sig", digest_of("other", "sha256"), exits=1)
        error = cli.fails(f"{verify} sig", digest_of("message", "sha512"))
        assert "takes a sha256 digest" in error

    cli("key create e --algorithm ed25519")
    error = cli.fails("sign e --out sig", digest_of("message", "sha256"))
    assert "the message itself" in error
