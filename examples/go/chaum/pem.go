package chaum

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
)

// ParsePEM returns the versions in a file from `isosign key public`.
func ParsePEM(file []byte) ([][]byte, error) {
	rest := bytes.TrimPrefix(file, []byte("\uFEFF"))
	var keys [][]byte
	for {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil {
			break
		}
		if _, err := decodePublicKey(block.Bytes); err != nil {
			return nil, fmt.Errorf("block %d: %w", len(keys)+1, err)
		}
		keys = append(keys, block.Bytes)
	}
	// pem.Decode skips a damaged block, and a disavowal would then miss a version.
	if len(keys) != bytes.Count(file, []byte("-----BEGIN")) ||
		len(keys) != bytes.Count(file, []byte("-----END")) {
		return nil, errors.New("a PEM block is damaged")
	}
	if len(keys) == 0 {
		return nil, errors.New("no PEM block")
	}
	return keys, nil
}
