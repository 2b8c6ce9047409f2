package isosign

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These are the types of PEM block that a public key file may have.
const (
	standardBlock    = "PUBLIC KEY"
	isosignBlock     = "ISOSIGN PUBLIC KEY"
	certificateBlock = "CERTIFICATE"
)

// PEM returns the key as `isosign key public` writes it, with a labelled block for each version.
func (k *PublicKey) PEM() []byte {
	var file bytes.Buffer
	for i, version := range k.versions {
		if i > 0 {
			file.WriteByte('\n')
		}
		if version.KeyName != "" {
			fmt.Fprintf(&file, "Key: %s\n", version.KeyName)
		}
		if version.Number != 0 {
			fmt.Fprintf(&file, "Version: %d\n", version.Number)
		}
		fmt.Fprintf(&file, "Algorithm: %s (%s)\n", k.scheme.Name, k.scheme.Security)
		file.Write(pem.EncodeToMemory(&pem.Block{Type: blockTypeOf(version.Encoded), Bytes: version.Encoded}))
	}
	return file.Bytes()
}

func blockTypeOf(encoded []byte) string {
	if hasHeader(encoded) {
		return isosignBlock
	}
	return standardBlock
}

// isLabelText reports whether text can stand in a label without starting another line.
func isLabelText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// A pemBlock is a decoded block, with the labels that stood before it.
type pemBlock struct {
	blockType string
	line      int // The number of its BEGIN line.
	KeyVersion
}

// readPEM returns the versions in a PEM file, or the key of its first certificate.
func readPEM(file []byte) ([]KeyVersion, error) {
	if bytes.HasPrefix(file, []byte{0xff, 0xfe}) || bytes.HasPrefix(file, []byte{0xfe, 0xff}) {
		return nil, errors.New("the file is UTF-16, and a PEM file must be UTF-8")
	}
	blocks, err := splitPEM(string(file))
	if err != nil {
		return nil, err
	}
	if len(blocks) == 0 {
		return nil, errUnknownFileFormat
	}
	if bytes.IndexByte(file, 0) >= 0 {
		return nil, errors.New("part of the PEM file is not UTF-8 text")
	}
	var versions, certified []KeyVersion
	for _, block := range blocks {
		version, err := block.version()
		if err != nil {
			return nil, fmt.Errorf("the PEM block at line %d %w", block.line, err)
		}
		if block.blockType == certificateBlock {
			certified = append(certified, version)
		} else {
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		return certified[:1], nil
	}
	// `openssl x509 -pubkey` writes a key and then its certificate. Any other
	// certificate may be an issuer's.
	isCertified := func(v KeyVersion) bool { return bytes.Equal(v.Encoded, certified[0].Encoded) }
	if len(certified) > 0 && !slices.ContainsFunc(versions, isCertified) {
		return nil, errors.New("the PEM file has a public key, and a certificate of another key")
	}
	return versions, nil
}

// version returns the key in a block. An error's text continues a sentence about the block.
func (b pemBlock) version() (KeyVersion, error) {
	switch b.blockType {
	case certificateBlock:
		key, ok := keyOfCertificate(b.Encoded)
		if !ok {
			return KeyVersion{}, errors.New("is damaged: it holds no X.509 certificate")
		}
		return KeyVersion{Encoded: key}, nil
	case standardBlock, isosignBlock:
		if b.blockType != blockTypeOf(b.Encoded) {
			return KeyVersion{}, fmt.Errorf("is damaged: it does not hold what its type, %s, says", b.blockType)
		}
		return b.KeyVersion, nil
	}
	return KeyVersion{}, fmt.Errorf("has the type %.40q, which is not a public key or a certificate", b.blockType)
}

// splitPEM decodes every block of a file. It does not use pem.Decode, which
// skips a damaged block: a disavowal would then miss a version.
func splitPEM(text string) ([]pemBlock, error) {
	var (
		blocks []pemBlock
		block  pemBlock // The block being read. Its line is 0 until it begins.
		body   strings.Builder
		number int
	)
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		// Files that were joined can have a byte order mark on any line.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		switch {
		case block.line == 0:
			if err := block.readLineBefore(line, number); err != nil {
				return nil, err
			}
		case !strings.HasPrefix(line, "-"):
			body.WriteString(strings.ReplaceAll(line, " ", ""))
		case line != "-----END "+block.blockType+"-----":
			return nil, fmt.Errorf("the PEM block at line %d is damaged: line %d is not its END line", block.line, number)
		default:
			var err error
			if block.Encoded, err = base64.StdEncoding.DecodeString(body.String()); err != nil {
				return nil, fmt.Errorf("the PEM block at line %d is damaged: it is not base64", block.line)
			}
			blocks = append(blocks, block)
			block = pemBlock{}
			body.Reset()
		}
	}
	if block.line != 0 {
		return nil, fmt.Errorf("the PEM block at line %d is damaged: it has no END line", block.line)
	}
	if block.Number != 0 {
		return nil, fmt.Errorf("the PEM file is damaged: no block follows the label of version %d", block.Number)
	}
	return blocks, nil
}

var (
	beginLine = regexp.MustCompile(`^-----BEGIN ([^-]*)-----$`)
	// boundaryWords matches what is left of a BEGIN or END line that an editor or a mail program has changed.
	boundaryWords = regexp.MustCompile(`--BEGIN|--END|(BEGIN|END) ((ISOSIGN )?PUBLIC KEY|CERTIFICATE)`)
)

// readLineBefore reads a line that is outside any block: a label, a BEGIN line,
// or other text, which is ignored. So is a label whose value cannot be read.
func (b *pemBlock) readLineBefore(line string, number int) error {
	if strings.HasPrefix(line, "#") {
		return nil
	}
	if match := beginLine.FindStringSubmatch(line); match != nil {
		b.blockType, b.line = match[1], number
		return nil
	}
	if boundaryWords.MatchString(line) {
		return fmt.Errorf("a PEM block is damaged: line %d is a malformed BEGIN line or a stray END line", number)
	}
	label, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	if label == "Key" && isLabelText(value) {
		b.KeyName = value
	}
	if version, err := strconv.ParseUint(value, 10, 32); label == "Version" && err == nil {
		b.Number = uint32(version)
	}
	return nil
}
