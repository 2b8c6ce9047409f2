package consumer

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"MODULE/client"
)

// signers returns a signer of each algorithm, whose key was then rotated.
func signers(t *testing.T) (all []*client.Signer) {
	c := connect(t)
	for _, algorithm := range []string{"ed25519", "ecdsa-p256"} {
		key := newKey(t, c, algorithm)
		all = append(all, ok(c.Signer(t.Context(), key)))
		ok(c.RotateKey(t.Context(), key))
	}
	return all
}

func TestSSHAcceptsASignatureAndACertificate(t *testing.T) {
	for _, signer := range signers(t) {
		authority := ok(ssh.NewSignerFromSigner(signer))
		signature := ok(authority.Sign(rand.Reader, order.Bytes))
		want(t, authority.PublicKey().Verify(order.Bytes, signature), nil)
		want(t, authority.PublicKey().Verify(forgery.Bytes, signature) != nil, true)

		certificate := &ssh.Certificate{Key: authority.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"alice"}, ValidBefore: ssh.CertTimeInfinity}
		want(t, certificate.SignCert(rand.Reader, authority), nil)
		received := ok(ssh.ParsePublicKey(certificate.Marshal())).(*ssh.Certificate)
		want(t, new(ssh.CertChecker).CheckCert("alice", received), nil)
	}
}

func TestATLSServerShakesHandsWithAKeyInTheService(t *testing.T) {
	for _, signer := range signers(t) {
		template := &x509.Certificate{DNSNames: []string{"shop.test"}, NotAfter: time.Now().Add(24 * time.Hour)}
		der := ok(x509.CreateCertificate(rand.Reader, template, template, signer.Public(), signer))
		roots := x509.NewCertPool()
		roots.AddCert(ok(x509.ParseCertificate(der)))
		identity := tls.Certificate{Certificate: [][]byte{der}, PrivateKey: signer}

		for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
			near, far := net.Pipe()
			go tls.Server(far, &tls.Config{Certificates: []tls.Certificate{identity}}).Handshake()
			want(t, tls.Client(near, &tls.Config{RootCAs: roots, ServerName: "shop.test", MaxVersion: version}).Handshake(), nil)
			near.Close()
		}
	}
}
