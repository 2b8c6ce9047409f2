// The project has no public address, so a program names its clone with a
// replace directive, as docs/guides/go.md shows.
module example.org/isosign

go 1.24.0

require (
	github.com/cloudflare/circl v1.6.3
	golang.org/x/crypto v0.43.0
	google.golang.org/grpc v1.75.1
	google.golang.org/protobuf v1.36.10
)

require (
	github.com/bwesterb/go-ristretto v1.2.3 // indirect
	golang.org/x/net v0.45.0 // indirect
	golang.org/x/sys v0.37.0 // indirect
	golang.org/x/text v0.30.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20250707201910-8d1bb00bc6a7 // indirect
)
