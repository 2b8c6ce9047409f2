"""A certificate authority, for the certificates that scripts/dev-certs won't make."""

import datetime
import ipaddress

import grpc
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM
DAY = datetime.timedelta(days=1)
DOMAIN = "spiffe://isosign.test/"
IS_A_CA = [x509.BasicConstraints(True, None)]


def named(text):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])


def uri(caller):
    return x509.UniformResourceIdentifier(DOMAIN + caller)


def tls_flags(folder, name, ca_folder=None):
    """For the files that scripts/dev-certs made."""
    return [
        f"--tls-cert={folder}/{name}.crt",
        f"--tls-key={folder}/{name}.key",
        f"--tls-ca={ca_folder or folder}/ca.crt",
    ]


class Authority:
    """Every root has the same name, so only its signature tells it from another."""

    def __init__(self, parent=None):
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.name = "intermediate" if parent else "ca"
        self.pem = (parent or self).certify(self.name, self.key, IS_A_CA)

    def certify(self, subject, key, extensions, days=2):
        now = datetime.datetime.now(datetime.timezone.utc)
        builder = x509.CertificateBuilder(
            issuer_name=named(self.name),
            subject_name=named(subject),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=(now - 10 * DAY).replace(tzinfo=None),
            not_valid_after=(now + days * DAY).replace(tzinfo=None),
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(self.key, hashes.SHA256()).public_bytes(PEM)

    def issue(self, *names, days=2, subject="leaf"):
        """A private key and its certificate, with these alternative names."""
        key = ec.generate_private_key(ec.SECP256R1())
        extensions = [x509.SubjectAlternativeName(names)] if names else []
        private = key.private_bytes(
            PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        return private, self.certify(subject, key, extensions, days)

    def credentials(self, *names, days=2):
        return grpc.ssl_channel_credentials(self.pem, *self.issue(*names, days=days))

    def server_flags(self, folder):
        key, cert = self.issue(x509.IPAddress(ipaddress.ip_address("127.0.0.1")))
        files = {"key": key, "cert": cert, "ca": self.pem}
        for name, pem in files.items():
            (folder / f"{name}.pem").write_bytes(pem)
        return [f"--tls-{name}={folder / name}.pem" for name in files]
