package sqisign

import (
	"math/big"
	"math/bits"
	"slices"
)

// point is a point of a Montgomery curve up to sign, as (X : Z). The identity is (1 : 0).
type point[E element[E]] struct{ x, z E }

func (p point[E]) isIdentity() bool { return anyZero(p.z) && !anyZero(p.x) }

// canBeDifference reports whether an addition with this difference works.
func (p point[E]) canBeDifference() bool { return !anyZero(p.x, p.z) }

func (p point[E]) equals(q point[E]) bool { return p.x.mul(q.z) == p.z.mul(q.x) }

// add returns P + Q, given D = P − Q. If D has X = 0 or Z = 0, it returns (0 : 0).
//
//	P + Q = (Z_D·(X_P·X_Q − Z_P·Z_Q)² : X_D·(X_P·Z_Q − Z_P·X_Q)²)
func (p point[E]) add(q, d point[E]) point[E] {
	u := p.x.sub(p.z).mul(q.x.add(q.z))
	v := p.x.add(p.z).mul(q.x.sub(q.z))
	return point[E]{d.z.mul(u.add(v).square()), d.x.mul(u.sub(v).square())}
}

// curve is y² = x³ + Ax² + x, where A is not 2 or −2.
type curve[E element[E]] struct {
	*field[E]
	a   E
	a24 E // This is (A + 2)/4.
}

func (k *field[E]) newCurve(a E) *curve[E] {
	return &curve[E]{k, a, a.add(twice(k.one)).mul(k.quarter)}
}

func (c *curve[E]) identity() point[E] { return point[E]{x: c.one} }

// double returns 2P = ((X² − Z²)² : 4XZ(X² + AXZ + Z²)).
func (c *curve[E]) double(p point[E]) point[E] {
	plus, minus := p.x.add(p.z).square(), p.x.sub(p.z).square()
	xz4 := plus.sub(minus)
	return point[E]{plus.mul(minus), xz4.mul(minus.add(c.a24.mul(xz4)))}
}

// doubleTimes returns [2^n]P.
func (c *curve[E]) doubleTimes(p point[E], n int) point[E] {
	for range n {
		p = c.double(p)
	}
	return p
}

func (c *curve[E]) hasOrderTwo(p point[E]) bool { return !anyZero(p.z) && c.double(p).isIdentity() }

// multiply returns [n]P by Montgomery's ladder. P must be able to be a difference.
func (c *curve[E]) multiply(p point[E], n uint) point[E] {
	low, high := c.identity(), p
	for bit := bits.Len(n) - 1; bit >= 0; bit-- {
		if n>>bit&1 == 1 {
			low, high = low.add(high, p), c.double(high)
		} else {
			low, high = c.double(low), low.add(high, p)
		}
	}
	return low
}

// addMultiple returns P + [k]Q. It returns (0 : 0) if an addition on the way fails.
func (c *curve[E]) addMultiple(b basis[E], k *big.Int) point[E] {
	r, t, rMinusT := b.p, b.q, b.pMinusQ
	for bit := range k.BitLen() {
		if k.Bit(bit) == 1 {
			r = r.add(t, rMinusT)
		} else {
			rMinusT = rMinusT.add(t, r)
		}
		t = c.double(t)
	}
	return r
}

// combine returns [m]P + [n]Q. All of P, Q, P − Q and P + Q must be able to be differences.
func (c *curve[E]) combine(b basis[E], m, n *big.Int) point[E] {
	// With m′ and n′ the bits read so far, corner[i][j] is [m′ + i]P + [n′ + j]Q.
	corner := [2][2]point[E]{{c.identity(), b.q}, {b.p, b.pPlusQ()}}
	for bit := max(m.BitLen(), n.BitLen()) - 1; bit >= 0; bit-- {
		i, j := m.Bit(bit), n.Bit(bit)
		var next [2][2]point[E]
		next[i][j] = c.double(corner[i][j])
		next[1-i][j] = corner[0][j].add(corner[1][j], b.p)
		next[i][1-j] = corner[i][0].add(corner[i][1], b.q)
		next[1-i][1-j] = corner[1][0].add(corner[0][1], b.pMinusQ)
		corner = next
	}
	return corner[0][0]
}

// greatestModel returns the greatest of the six Montgomery coefficients that a
// pair (X : Z) gives. It returns false if one of their denominators is zero.
func (k *field[E]) greatestModel(x, z E) (E, bool) {
	iz := k.i.mul(z)
	var numerators, denominators []E
	for _, pair := range [][2]E{{x, z}, {x.add(z), x.sub(z)}, {x.add(iz), x.sub(iz)}} {
		// F(a, b) = 2(a⁴ + b⁴)/(b⁴ − a⁴).
		a4, b4 := pair[0].square().square(), pair[1].square().square()
		numerators = append(numerators, twice(a4.add(b4)))
		denominators = append(denominators, b4.sub(a4))
	}
	if anyZero(denominators...) {
		return *new(E), false
	}
	var models []E
	for i, inverse := range k.invertAll(denominators) {
		model := numerators[i].mul(inverse)
		models = append(models, model, negate(model))
	}
	return slices.MaxFunc(models, compare[E]), true
}
