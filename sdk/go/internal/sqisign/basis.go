package sqisign

// basis holds P, Q and P − Q. A hostile hint can give points that are not
// independent or have the wrong order, which the later checks refuse.
type basis[E element[E]] struct{ p, q, pMinusQ point[E] }

func (b basis[E]) pPlusQ() point[E] { return b.p.add(b.q, b.pMinusQ) }

// hint is the byte 2h + s, which picks a basis of a curve.
type hint byte

func (h hint) h() int { return int(h >> 1) }
func (h hint) s() int { return int(h & 1) }

// hintedBasis returns the hinted basis of the 2^n-torsion. Neither A nor h may
// be 0, and so neither of the two points that it starts from has x = 0.
func (c *curve[E]) hintedBasis(hint hint, n int) basis[E] {
	start := point[E]{newElement[E](hint.h(), 0).mul(c.a), c.one}
	if hint.s() == 1 {
		start = point[E]{negate(c.a), newElement[E](1, hint.h())}
	}
	other := point[E]{negate(start.x.add(c.a.mul(start.z))), start.z} // This is −x − A.
	r := c.doubleTimes(c.multiply(start, uint(c.c)), c.f-n)
	s := c.doubleTimes(c.multiply(other, uint(c.c)), c.f-n)
	return basis[E]{p: r, q: c.difference(r, s), pMinusQ: s}
}

// difference returns the one of R + S and R − S that the manual's "Difference" picks.
func (c *curve[E]) difference(r, s point[E]) point[E] {
	xx, zz, xz, zx := r.x.mul(s.x), r.z.mul(s.z), r.x.mul(s.z), r.z.mul(s.x)
	w := xz.sub(zx)
	scale := conjugate(w).square()
	bxx := scale.mul(xx.sub(zz).square())
	bxz := scale.mul(xx.add(zz).mul(xz.add(zx)).add(twice(c.a).mul(xx).mul(zz)))
	bzz := scale.mul(w.square())
	return point[E]{bxz.sub(c.squareRoot(bxz.square().sub(bxx.mul(bzz)))), bzz}
}
