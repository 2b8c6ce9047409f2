// Package xof implements Xof, the hash that docs/specifications/formats.md
// defines for isosign's own schemes.
package xof

import (
	"crypto/sha3"
	"encoding/binary"
)

// Sum returns the first size bytes of Xof(purpose; fields) under an algorithm's name.
func Sum(size int, algorithm, purpose string, fields ...[]byte) []byte {
	shake := sha3.NewSHAKE256()
	for _, field := range append([][]byte{[]byte("isosign-v1"), []byte(algorithm), []byte(purpose)}, fields...) {
		shake.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(field))))
		shake.Write(field)
	}
	output := make([]byte, size)
	shake.Read(output)
	return output
}
