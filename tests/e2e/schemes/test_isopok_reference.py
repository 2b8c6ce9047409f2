"""The manual is enough to write a verifier of isopok, and the server obeys it."""

import base64
import importlib
import json
import os
import sys
from pathlib import Path

import pytest
from support import manual_curves
from support.cli_runner import cli_fixture, offline_fixture  # noqa: F401
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "tests/reference"))
reference = importlib.import_module("isopok_verifier")
P434, P751, HYBRID = reference.P434, reference.P751, reference.HYBRID

VECTORS_FILE = ROOT / "docs/specifications/vectors/isopok.json"
ENTRIES = json.loads(VECTORS_FILE.read_text("utf-8"))
VECTORS = {entry["algorithm"]: entry for entry in ENTRIES}
deep = pytest.mark.skipif("ISOSIGN_DEEP" not in os.environ, reason="needs ISOSIGN_DEEP")


def of(name, *values):
    marks = [deep] if name == P751.name else []
    return pytest.param(name, *values, marks=marks)


def unhex(entry, names):
    return [bytes.fromhex(entry[name]) for name in names.split()]


def result(name, *statement):
    try:
        reference.ALGORITHMS[name].verify(*statement)
    except reference.BadKey as cause:
        return "bad key", cause
    except reference.Invalid as cause:
        return "invalid", cause
    return "valid", None


@pytest.mark.parametrize(
    "name, case",
    [of(name, case) for name in VECTORS for case in VECTORS[name]["cases"]],
    ids=lambda value: value["name"] if isinstance(value, dict) else value,
)
def test_the_vectors(name, case):
    changed = {**VECTORS[name], **case}
    *statement, signature = unhex(changed, "public_key message context signature")
    if splice := case.get("splice"):
        head, tail = signature[:splice["offset"]], signature[splice["offset"]:]
        signature = head + bytes.fromhex(splice["insert"]) + tail[splice["remove"]:]
    verdict, cause = result(name, *statement, signature)
    assert verdict == case["result"], cause


def check_key(scheme, entropy, private_key, public_key):
    k = reference.below(2**scheme.a, scheme.xof(64, "key", entropy))
    assert private_key == k.to_bytes(reference.size_below(2**scheme.a), "little")
    e1 = scheme.read_key(public_key)
    assert scheme.curves.j(e1) == scheme.curves.start_quotient_j(2, k)


def check_signing(scheme, entropy, private_key, public_key, *signed):
    message, context, signature = signed
    digest, n = reference.digest_of(message), scheme.n
    master = scheme.xof(64, "master seed", entropy, private_key, context, digest)
    salt, _, rounds = scheme.parse(reference.signature_body(public_key, signature))
    assert salt == scheme.xof(2 * n, "salt", master)
    for i, (side, response) in enumerate(rounds):
        seed, r3 = (scheme.xof(n, purpose, master, i) for purpose in ("seed", "r3"))
        if side == reference.LEFT:
            assert response[0] == seed
        elif side == reference.BOTTOM:
            assert response[2:] == [scheme.xof(n, "r2", salt, i, seed), r3]
        else:
            assert response[1] == r3
        if i < 20:  # The other sides hide the same ψ. Each look costs a walk.
            c2, _ = scheme.commitments(None, salt, i, reference.LEFT, [seed, b""])
            e1 = scheme.read_key(public_key)
            assert c2 == next(scheme.commitments(e1, salt, i, side, response))


@pytest.mark.parametrize("name", [of(P434.name), of(P751.name)])
def test_the_signers_derivations(name):
    scheme, entry = reference.ALGORITHMS[name], VECTORS[name]
    check_key(scheme, *unhex(entry, "key_entropy private_key public_key"))
    names = "sign_entropy private_key public_key message context signature"
    check_signing(scheme, *unhex(entry, names))


class Trace:
    """An entry's intermediate values, with the manual's x-only arithmetic."""

    def __init__(self, name):
        self.scheme, self.entry = reference.ALGORITHMS[name], VECTORS[name]
        self.values = self.entry["intermediate"]
        self.prime = manual_curves.Prime(self.scheme.a, self.scheme.b)
        self.key, signature = unhex(self.entry, "public_key signature")
        body = reference.signature_body(self.key, signature)
        self.salt, self.h, self.rounds = self.scheme.parse(body)
        self.e1 = self.scheme.read_key(self.key)

    def element(self, text):
        return self.prime.decode(bytes.fromhex(text), 1)[0]

    def elements(self, values, names):
        return [self.element(values[name]) for name in names.split()]

    def generator(self, basis, ell, index):
        p, q, difference = map(self.element, basis)
        s = index - self.prime.order[ell]
        if s < 0:
            return manual_curves.combine((p, q, difference), index)
        return manual_curves.combine((q, p, difference), ell * s)


@pytest.fixture(params=[of(P434.name), of(P751.name)])
def trace(request):
    return Trace(request.param)


def parts(element):
    return element.real, element.imag


def test_the_intermediate_values_of_the_signature(trace):
    values, scheme = trace.values, trace.scheme
    names = "sign_entropy private_key context message"
    *secrets, message = unhex(trace.entry, names)
    digest = reference.digest_of(message)
    master = scheme.xof(64, "master seed", *secrets, digest)
    expected = [digest, master, trace.salt, trace.h]
    assert unhex(values, "digest master salt h") == expected
    assert values["sides"] == "".join("LBR"[side] for side, _ in trace.rounds)
    for ell in (2, 3):
        basis = tuple(map(trace.element, values[f"e0_basis_{ell}"]))
        assert basis == trace.prime.basis(ell)
    ker_phi, j1 = trace.elements(values, "ker_phi j1")
    assert ker_phi == trace.generator(
        values["e0_basis_2"], 2, reference.number(secrets[1])
    )
    assert parts(j1) == scheme.curves.j(trace.e1)
    shown = [(values["sides"][r["round"]], "moved" in r) for r in values["rounds"]]
    assert shown == [("L", False), ("R", False), ("B", False), ("B", True)]


def test_the_intermediate_values_of_each_square(trace):
    scheme, prime, salt = trace.scheme, trace.prime, trace.salt
    (master,) = unhex(trace.values, "master")
    ker_phi = trace.element(trace.values["ker_phi"])
    for values in trace.values["rounds"]:
        i = values["round"]
        seed, r2, r3, index, c2, c3 = unhex(values, "seed r2 r3 psi_index c2 c3")
        assert seed == scheme.xof(scheme.n, "seed", master, i)
        assert r2 == scheme.xof(scheme.n, "r2", salt, i, seed)
        assert r3 == scheme.xof(scheme.n, "r3", master, i)
        psi = reference.below(
            scheme.subgroups[3], scheme.xof(64, "kernel", salt, i, seed)
        )
        assert reference.number(index) == psi

        ker_psi, j2, j3 = trace.elements(values, "ker_psi j2 j3")
        assert ker_psi == trace.generator(trace.values["e0_basis_3"], 3, psi)
        e2, kernel = prime.quotient(prime.e0, 3, ker_psi, ker_phi)
        assert j2 == manual_curves.j_invariant(e2)
        assert j3 == prime.leads_to(e2, 2, kernel)
        assert c2 == scheme.commit("C2", salt, i, r2, parts(j2))
        assert c3 == scheme.commit("C3", salt, i, r3, parts(j3))
        assert [c2, c3] == list(scheme.commitments(trace.e1, salt, i, *trace.rounds[i]))


def test_the_intermediate_values_of_each_response(trace):
    for values in trace.values["rounds"][1:]:
        side, response = trace.rounds[values["round"]]
        ell = 2 if side == reference.BOTTOM else 3
        sent = response[:2] if ell == 2 else [trace.key[2:], response[0]]
        assert unhex(values, "domain index") == sent

        a, kernel, j3 = trace.elements(values, "domain kernel j3")
        basis = list(map(trace.element, values["basis"]))
        assert manual_curves.curve_of(basis) == a
        trace.prime.require_basis(ell, basis)
        # PARI finds the basis by the manual's rule, and P must lead where its P does.
        j = trace.prime.leads_to(a, ell, basis[0])
        assert parts(j) == trace.scheme.curves.quotient_j(parts(a), ell, 0)
        index = reference.number(sent[1])
        assert kernel == trace.generator(values["basis"], ell, index)

        assert ("moved" in values) == (ell == 2 and index >= trace.prime.order[2])
        if "moved" in values:
            assert trace.prime.base(2, manual_curves.lift(kernel), a) == 0
            alpha, u, *moved = trace.elements(values["moved"], "alpha u domain kernel")
            assert alpha * alpha + a * alpha + 1 == 0 and u * u == alpha * alpha - 1
            assert moved == [(alpha * 3 + a) / u, (kernel - alpha) / u]
            a, kernel = moved
        assert trace.prime.leads_to(a, ell, kernel) == j3


def passes_the_manuals_test(trace, a):
    """The test of "Supersingularity" in the manual."""
    prime, size = trace.prime, trace.prime.size
    encoded = b"".join(part.to_bytes(size, "little") for part in parts(a))
    bits = prime.p.bit_length()
    data = reference.xof(f"p{bits}", 2 * size, "supersingular", encoded, 0)
    halves = data[:size], data[size:]
    x = prime.fp2(*(reference.number(half) % 2 ** (bits - 1) for half in halves))
    point = manual_curves.lift(x)
    top, bottom = manual_curves.times(a, prime.p + 1, point)
    y_squared = x * x * x + a * x * x + x
    if y_squared.sqrt() ** 2 == y_squared:
        return bottom == 0 and top != 0
    double_top, double_bottom = manual_curves.double(a, point)
    return top * double_bottom == bottom * double_top


def test_the_manuals_test_of_supersingularity(trace):
    # Of so many supersingular curves, some take each of the test's two branches.
    bottoms = [r for side, r in trace.rounds if side == reference.BOTTOM]
    for encoded in [trace.key[2:]] + [response[0] for response in bottoms[:12]]:
        assert passes_the_manuals_test(trace, trace.element(encoded.hex()))
    for a in range(3, 12):
        expected = trace.scheme.curves.is_supersingular((a, 0))
        assert passes_the_manuals_test(trace, trace.prime.fp2(a)) == expected


def test_the_hybrids_derivations():
    entry = VECTORS[HYBRID.name]
    private_key, public_key = unhex(entry, "private_key public_key")

    def entropy(purpose, half):
        (whole,) = unhex(entry, f"{purpose}_entropy")
        return reference.xof(HYBRID.name, 64, purpose, whole, half)

    assert private_key[:32] == reference.xof("ed25519", 32, "key", entropy("key", 0))
    ed25519 = Ed25519PrivateKey.from_private_bytes(private_key[:32])
    spki = Encoding.DER, PublicFormat.SubjectPublicKeyInfo
    assert public_key[2:46] == ed25519.public_key().public_bytes(*spki)
    keys = private_key[32:], public_key[46:]
    check_key(P434, entropy("key", 1), *keys)

    bound = HYBRID.bound(public_key, *unhex(entry, "message context"))
    body = reference.signature_body(public_key, bytes.fromhex(entry["signature"]))
    assert body[:64] == ed25519.sign(bound)
    check_signing(P434, entropy("sign", 1), *keys, bound, b"", body[64:])


# The hybrid holds a whole isopok-p434 signature, so a quick run needs no other.
@pytest.mark.parametrize(
    "name", [HYBRID.name, pytest.param(P434.name, marks=deep), of(P751.name)]
)
def test_a_fresh_signature(cli, name):
    cli(f"key create k --algorithm {name}")
    cli("key public k --out k.pem")
    cli("sign k message --context shop --out signature")
    key = base64.b64decode(Path("k.pem").read_text().split("-----")[2])
    message, other, signature = (
        Path(file).read_bytes() for file in ("message", "other", "signature")
    )
    assert result(name, key, message, b"shop", signature) == ("valid", None)
    assert result(name, key, other, b"shop", signature)[0] == "invalid"
