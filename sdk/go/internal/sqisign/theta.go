package sqisign

// theta is a point of an abelian surface, in theta coordinates up to a common factor.
//
// Its methods change their receiver and return it, so that a formula reads from
// left to right and copies no points.
type theta[E element[E]] struct{ x, y, z, t E }

// star sets P to P ⋆ Q, the product coordinate by coordinate.
func (p *theta[E]) star(q *theta[E]) *theta[E] {
	p.x = p.x.mul(q.x)
	p.y = p.y.mul(q.y)
	p.z = p.z.mul(q.z)
	p.t = p.t.mul(q.t)
	return p
}

// square sets P to S(P) = P ⋆ P.
func (p *theta[E]) square() *theta[E] {
	p.x = p.x.square()
	p.y = p.y.square()
	p.z = p.z.square()
	p.t = p.t.square()
	return p
}

// hadamard sets P to H(P) = (x + y + z + t, x − y + z − t, x + y − z − t, x − y − z + t).
func (p *theta[E]) hadamard() *theta[E] {
	xPlusY, xMinusY := p.x.add(p.y), p.x.sub(p.y)
	zPlusT, zMinusT := p.z.add(p.t), p.z.sub(p.t)
	p.x = xPlusY.add(zPlusT)
	p.y = xMinusY.add(zMinusT)
	p.z = xPlusY.sub(zPlusT)
	p.t = xMinusY.sub(zMinusT)
	return p
}

// invert sets P to 1/P = (yzt, xzt, xyt, xyz).
func (p *theta[E]) invert() *theta[E] {
	xy, zt := p.x.mul(p.y), p.z.mul(p.t)
	*p = theta[E]{p.y.mul(zt), p.x.mul(zt), xy.mul(p.t), xy.mul(p.z)}
	return p
}

func (p *theta[E]) hasZero() bool { return anyZero(p.x, p.y, p.z, p.t) }
