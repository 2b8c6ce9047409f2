package sqisign

import "math/big"

// Nobody can aim for the rarer refusals at a real level. With a tiny prime,
// random signatures reach them, and the same generic code runs.

const toyPrime = 5<<10 - 1

// toyElement is an element of Fp² for the toy prime, with both parts below it.
type toyElement struct{ re, im int }

func newToy(re, im int) toyElement {
	return toyElement{(re%toyPrime + toyPrime) % toyPrime, (im%toyPrime + toyPrime) % toyPrime}
}

func (x toyElement) add(y toyElement) toyElement { return newToy(x.re+y.re, x.im+y.im) }
func (x toyElement) sub(y toyElement) toyElement { return newToy(x.re-y.re, x.im-y.im) }
func (x toyElement) square() toyElement          { return x.mul(x) }

func (x toyElement) mul(y toyElement) toyElement {
	return newToy(x.re*y.re-x.im*y.im, x.re*y.im+x.im*y.re)
}

func (x toyElement) integers() (re, im *big.Int) {
	return big.NewInt(int64(x.re)), big.NewInt(int64(x.im))
}

func (toyElement) fromIntegers(re, im *big.Int) toyElement {
	return newToy(int(re.Int64()), int(im.Int64()))
}

// toyLevel has the parameters of tests/sqisign/toy_refusals.txt.
var toyLevel = &level[toyElement]{field: newField[toyElement](5, 10), lambda: 8, e: 4}
