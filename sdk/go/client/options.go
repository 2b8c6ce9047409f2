package client

import (
	"cmp"
	"log/slog"
	"os"
	"time"
)

// Options say how a Client connects and calls. A zero field takes its default.
type Options struct {
	// Server is HOST:PORT, with an IPv6 address in brackets. It may follow
	// "dns:///", or "dns://IP:PORT/" to name the DNS server. The default is
	// 127.0.0.1:50051. Proxy variables are ignored.
	Server string

	// TLSCert, TLSKey and TLSCA are the paths of three PEM files for mutual TLS:
	// this client's certificate, its private key, and the CA that issued the
	// server's certificate. With none of them, calls are in plain text.
	//
	// They are read again for each new connection, and the old contents stay in
	// use until all three are valid together. A pipe is read only once.
	TLSCert, TLSKey, TLSCA string

	// TLSServerName is the DNS name or IP address that the server's certificate
	// must have. The default is the host in Server.
	TLSServerName string

	// Timeout is the deadline of a call, with its retries, if the call's context
	// has none. The default is 2 minutes.
	Timeout time.Duration

	// RetryFor is for how long after its first failure a call is tried again,
	// where that is safe. The default is 15 seconds, and a negative value turns
	// retries off.
	RetryFor time.Duration

	// ConnectTimeout is how long to wait for a server that neither answers nor
	// refuses. The default is 3 seconds.
	ConnectTimeout time.Duration

	// Logger gets a warning when changed TLS files cannot be used. The default
	// is slog.Default().
	Logger *slog.Logger
}

// OptionsFromEnv takes the server and the TLS settings from the variables that
// the isosign command reads: ISOSIGN_SERVER, ISOSIGN_TLS_CERT, ISOSIGN_TLS_KEY,
// ISOSIGN_TLS_CA and ISOSIGN_TLS_SERVER_NAME.
func OptionsFromEnv() Options {
	return Options{
		Server:        os.Getenv("ISOSIGN_SERVER"),
		TLSCert:       os.Getenv("ISOSIGN_TLS_CERT"),
		TLSKey:        os.Getenv("ISOSIGN_TLS_KEY"),
		TLSCA:         os.Getenv("ISOSIGN_TLS_CA"),
		TLSServerName: os.Getenv("ISOSIGN_TLS_SERVER_NAME"),
	}
}

func (o Options) withDefaults() Options {
	o.Server = cmp.Or(o.Server, "127.0.0.1:50051")
	o.Timeout = cmp.Or(o.Timeout, 2*time.Minute)
	o.RetryFor = cmp.Or(o.RetryFor, 15*time.Second)
	o.ConnectTimeout = cmp.Or(o.ConnectTimeout, 3*time.Second)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return o
}

func (o Options) usesTLS() bool {
	return o.TLSCert != "" || o.TLSKey != "" || o.TLSCA != ""
}
