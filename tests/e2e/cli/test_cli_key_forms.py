"""The forms of a public key file, and keys of algorithms that OpenSSL lacks."""

import base64
import shutil
from pathlib import Path

import pytest
from support.cli_runner import mock_server, offline_fixture, openssl  # noqa: F401

ML_DSA = Path(__file__).resolve().parents[2] / "released/0.1-ml-dsa"
ML_DSA_PEM = (ML_DSA / "keys/ml-dsa-65.pem").read_text()
ML_DSA_DER = base64.b64decode(ML_DSA_PEM.split("-----")[2])


@pytest.fixture
def verify(offline):
    """verify(key) checks a signature by `leaf`, whose certificate is from `ca`."""
    for name in ["ca", "leaf"]:
        openssl(f"genpkey -algorithm ed25519 -out {name}.key")
        openssl(f"pkeyutl -sign -inkey {name}.key -rawin -in message -out {name}.sig")
    certify = "req -config /dev/null -x509"
    openssl(f"{certify} -key ca.key -subj /CN=ca -out ca.crt")
    openssl(
        f"{certify} -key leaf.key -subj /CN=leaf -out leaf.crt -CA ca.crt -CAkey ca.key"
    )

    def run(key, signature="leaf.sig", exits=0):
        Path("saved").write_bytes(key)
        return offline(f"verify --public-key saved message {signature}", exits=exits)

    return run


def made_by(words):
    return openssl.run(words, check=True).stdout


def test_every_form_gives_the_same_key(verify):
    expected = verify(made_by("pkey -in leaf.key -pubout"))
    for words in [
        "pkey -in leaf.key -pubout -outform DER",
        "x509 -in leaf.crt",
        "x509 -in leaf.crt -outform DER",
        "x509 -in leaf.crt -text",
        "x509 -in leaf.crt -pubkey",
    ]:
        assert verify(made_by(words)) == expected


def test_an_issuer_does_not_pass_for_the_signer(verify):
    chain = Path("leaf.crt").read_bytes() + Path("ca.crt").read_bytes()
    assert verify(chain).startswith("VALID")
    assert verify(chain, "ca.sig", exits=1).startswith("INVALID")
    key, issuer = made_by("pkey -in leaf.key -pubout"), Path("ca.crt").read_bytes()
    for both in [key + issuer, issuer + key]:
        assert "certificate of another key" in verify(both, "ca.sig", exits=2)


def test_other_forms_are_explained(verify):
    pem = made_by("pkey -in leaf.key -pubout")
    der = made_by("x509 -in leaf.crt -outform DER")
    for key, cause in [
        (pem.replace(b"\n", b" "), "one line"),
        (pem.replace(b"\n", b"\\n"), "one line"),
        (base64.b64encode(pem), "base64"),
        (b'{"kty": "OKP"}', "JWK"),
        (pem.decode().encode("utf-16"), "not UTF-8"),
        (pem.decode().encode("utf-16-be"), "not UTF-8"),
        (pem.replace(b"PUBLIC KEY", b"CERTIFICATE"), "certificate is damaged"),
        (der[:-1], "binary key"),
        (b"\xff" * 32, "name its algorithm"),
    ]:
        assert cause in verify(key, exits=2)


def check_ml_dsa_key(offline, at):
    (listed,) = [
        key
        for key in offline.json("key list", at)["keys"]
        if key["key_name"] == "ml-dsa-65"
    ]
    assert listed["security_status"] == "standard"
    shown = offline("key show ml-dsa-65", at)
    assert "(ml-dsa-65, standard)" in shown and "broken" not in shown
    for form in ["pem", "der", "raw"]:
        offline(f"key public ml-dsa-65 --format {form} --out {form}", at)
    assert Path("pem").read_text() == ML_DSA_PEM
    assert Path("der").read_bytes() == ML_DSA_DER
    assert Path("raw").read_bytes() == ML_DSA_DER[-1952:]


@pytest.mark.parametrize("status", ["UNSPECIFIED", "STANDARD"])
def test_a_key_is_described_without_its_algorithm(offline, api, status):
    known = {
        "name": "ml-dsa-65",
        "algorithm": "ml-dsa-65",
        "security_status": f"SECURITY_STATUS_{status}",
    }
    keys = {key["name"]: key for key in [known, {"name": "new", "algorithm": "new"}]}

    class Keys(api.KeyServiceServicer):
        def ListKeys(self, request, context):
            return api.ListKeysResponse(keys=keys.values())

        def GetKey(self, request, context):
            return api.GetKeyResponse(key=keys[request.key_name])

    class Signer(api.SignerServiceServicer):
        def GetPublicKey(self, request, context):
            version = {"key_version": 1, "public_key": ML_DSA_DER}
            return api.GetPublicKeyResponse(public_keys=[version])

        def ListAlgorithms(self, request, context):
            return api.ListAlgorithmsResponse()

    with mock_server(api, KeyService=Keys(), SignerService=Signer()) as at:
        check_ml_dsa_key(offline, at)
        assert "OpenSSL 3.5" in offline.fails("sign ml-dsa-65 message --out sig", at)
        assert "broken" not in offline("key list", at)
        shown = offline.json("key show new", at)
        assert shown["security_status"] == "unknown" and "warnings" not in shown


def test_a_stored_ml_dsa_key_is_fetched_with_any_openssl(offline, new_store):
    store = new_store("sqlite")
    for name in ["master.key", "keys.db"]:
        shutil.copy(ML_DSA / "store" / name, store.folder)
    check_ml_dsa_key(offline, f"--server={store.start().server.address}")
