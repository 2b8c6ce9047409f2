// Command fieldgen writes the arithmetic of Fp² for each level of SQIsign, into
// the current directory. The Go compiler does not unroll loops, and keeps a
// carry in the processor's flag only in straight-line code, so this unrolls them.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"log"
	"math/big"
	"os"
	"text/template"
)

// A prime is p = c·2^f − 1. The generated code needs p + 1 to have only one
// limb that is not zero, and 4p to fit in the limbs.
type prime struct{ C, F int }

var primes = []prime{{3, 324}, {27, 500}, {17, 664}}

//go:embed field.go.tmpl
var fieldTemplate string

func (p prime) fileName() string { return fmt.Sprintf("field_p%d.go", p.F) }

// Size is the number of 64-bit limbs.
func (p prime) Size() int { return p.F/64 + 1 }

// Top is the top limb of p + 1.
func (p prime) Top() uint64 { return uint64(p.C) << (p.F % 64) }

// Limbs returns the limbs of p in hexadecimal, from the lowest.
func (p prime) Limbs() []string {
	limbs := make([]string, p.Size())
	for i := range limbs {
		limbs[i] = fmt.Sprintf("%#x", ^uint64(0))
	}
	limbs[p.Size()-1] = fmt.Sprintf("%#x", p.Top()-1)
	return limbs
}

// A column is one limb of a product, in the order of product scanning.
type column struct {
	Index int
	// Factors lists the pairs of operands whose products the column adds.
	Factors [][2]string
	// Output is the variable that takes the column's low word.
	Output string
}

// Columns lays out a Montgomery multiplication of x and y.
func (p prime) Columns() []column {
	size := p.Size()
	columns := make([]column, 2*size-1)
	for k := range columns {
		c := column{Index: k, Output: fmt.Sprintf("m[%d]", k)}
		for i := max(0, k-size+1); i <= min(k, size-1); i++ {
			c.Factors = append(c.Factors, [2]string{fmt.Sprintf("x[%d]", i), fmt.Sprintf("y[%d]", k-i)})
		}
		if k >= size-1 {
			c.Factors = append(c.Factors, [2]string{fmt.Sprintf("m[%d]", k-size+1), fmt.Sprintf("%#x", p.Top())})
		}
		if k >= size {
			c.Output = fmt.Sprintf("t[%d]", k-size)
		}
		columns[k] = c
	}
	return columns
}

func (p prime) source() ([]byte, error) {
	if bits := big.NewInt(int64(p.C)).BitLen() + p.F; bits+2 > 64*p.Size() {
		return nil, fmt.Errorf("%d·2^%d − 1 leaves fewer than two spare bits in its top limb", p.C, p.F)
	}
	functions := template.FuncMap{"last": func() int { return p.Size() - 1 }}
	parsed, err := template.New("field").Funcs(functions).Parse(fieldTemplate)
	if err != nil {
		return nil, err
	}
	var source bytes.Buffer
	if err := parsed.Execute(&source, p); err != nil {
		return nil, err
	}
	return format.Source(source.Bytes())
}

func main() {
	for _, p := range primes {
		source, err := p.source()
		if err == nil {
			err = os.WriteFile(p.fileName(), source, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
