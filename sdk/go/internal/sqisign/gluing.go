package sqisign

// This file follows the manual's "Gluing", the first isogeny of the chain.

// product is the surface E_chl × E_aux.
type product[E element[E]] [2]*curve[E]

// pair is a point of a product.
type pair[E element[E]] [2]point[E]

func (s product[E]) double(u pair[E]) pair[E] { return pair[E]{s[0].double(u[0]), s[1].double(u[1])} }

// add returns U + V, given D = U − V.
func (u pair[E]) add(v, d pair[E]) pair[E] {
	return pair[E]{u[0].add(v[0], d[0]), u[1].add(v[1], d[1])}
}

// rung is a state of the ladder that gives U = [2^r]T together with U − T, so
// that both curves agree on which of U + T and U − T is which.
type rung[E element[E]] struct{ u, uMinusT pair[E] }

// ladder returns the multiples of T that the chain carries, which end with
// [2^(e−2)]T, and then the rung of K = [2^(e−1)]T.
func (s product[E]) ladder(t pair[E], e int) (carried []multiple[rung[E]], k rung[E]) {
	next := func(r rung[E]) rung[E] { return rung[E]{s.double(r.u), r.u.add(r.uMinusT, t)} }
	first := rung[E]{t, pair[E]{s[0].identity(), s[1].identity()}}
	carried = climb([]multiple[rung[E]]{{first, 0}}, e-2, next)
	return carried, next(carried[len(carried)-1].value)
}

// glue returns the images under the gluing of some multiples of T₁ and T₂, from
// T₁ and T₂ themselves up to 2^(e−2) times them.
func (s product[E]) glue(t [2]pair[E], e int) ([]multiple[generators[E]], error) {
	var carried [2][]multiple[rung[E]]
	var k [2]rung[E]
	for i := range t {
		carried[i], k[i] = s.ladder(t[i], e)
	}
	twiceK := [2]pair[E]{s.double(k[0].u), s.double(k[1].u)}
	if err := s.checkKernel(s.double(twiceK[0]), s.double(twiceK[1])); err != nil {
		return nil, err
	}

	n := s.newCoordinateChange(twiceK)
	k1, k2 := n.g(k[0].u, k[0].u), n.g(k[1].u, k[1].u)
	if !anyZero(k1.t) || !anyZero(k2.t) {
		return nil, errGluingNotIsotropic
	}
	if anyZero(k1.x, k1.y, k1.z, k2.x, k2.z) {
		return nil, errGluingDegenerate
	}
	z1x2, x1z2, x1y2, x2y1 := k1.z.mul(k2.x), k1.x.mul(k2.z), k1.x.mul(k2.y), k2.x.mul(k1.y)
	inverseImageOfK := [2]theta[E]{{z1x2, z1x2, x1z2, x1z2}, {x1y2, x2y1, x1y2, x2y1}}

	images := make([]multiple[generators[E]], len(carried[0]))
	for i := range t {
		// φ(U) ⋆ φ(T) = G(U + T, U − T).
		timesImageOfT := func(r rung[E]) *theta[E] { return n.g(r.u.add(t[i], r.uMinusT), r.uMinusT) }
		imageOfT := timesImageOfT(k[i]).star(&inverseImageOfK[i])
		images[0].value[i] = *imageOfT
		inverse := imageOfT.invert()
		for j := 1; j < len(images); j++ {
			images[j].value[i] = *timesImageOfT(carried[i][j].value).star(inverse)
			images[j].exponent = carried[i][j].exponent
		}
	}
	return images, nil
}

// checkKernel checks that [2^(e+1)]T₁ and [2^(e+1)]T₂ are a basis of the 2-torsion of each curve.
func (s product[E]) checkKernel(first, second pair[E]) error {
	for i, c := range s {
		if !c.hasOrderTwo(first[i]) || !c.hasOrderTwo(second[i]) {
			return errGluingOrder
		}
	}
	if first[0].equals(second[0]) || first[1].equals(second[1]) {
		return errGluingDependent
	}
	return nil
}

// translation is the 2 × 2 matrix g that translates by a point of order 2.
type translation[E element[E]] [2][2]E

// newTranslations returns the matrix of each point of order 4.
func (k *field[E]) newTranslations(points ...point[E]) []translation[E] {
	var zero E
	matrices, denominators := make([]translation[E], len(points)), make([]E, len(points))
	for i, p := range points {
		xx, zz := p.x.square(), p.z.square()
		if xx == zz {
			matrices[i], denominators[i] = translation[E]{{zero, p.x}, {p.x, zero}}, p.z
		} else {
			sum, xz2 := xx.add(zz), twice(p.x.mul(p.z))
			matrices[i], denominators[i] = translation[E]{{sum, negate(xz2)}, {xz2, negate(sum)}}, xx.sub(zz)
		}
	}
	for i, inverse := range k.invertAll(denominators) {
		for j, row := range matrices[i] {
			matrices[i][j] = [2]E{row[0].mul(inverse), row[1].mul(inverse)}
		}
	}
	return matrices
}

// row is a row vector that acts on the column (X·X′, X·Z′, Z·X′, Z·Z′).
type row[E element[E]] [4]E

// times returns the row times g ⊗ h.
func (r row[E]) times(g, h translation[E]) (result row[E]) {
	for j := range result {
		for i := range r {
			result[j] = result[j].add(r[i].mul(g[i/2][j/2]).mul(h[i%2][j%2]))
		}
	}
	return result
}

// timesOnePlus returns the row times I + g ⊗ h.
func (r row[E]) timesOnePlus(g, h translation[E]) row[E] {
	for i, entry := range r.times(g, h) {
		r[i] = r[i].add(entry)
	}
	return r
}

// coordinateChange is the matrix N, which takes a pair of points to theta coordinates.
type coordinateChange[E element[E]] [4]row[E]

// newCoordinateChange returns N, given [2]K₁ and [2]K₂.
func (s product[E]) newCoordinateChange(twiceK [2]pair[E]) *coordinateChange[E] {
	var zero E
	one := s[0].one
	identity := translation[E]{{one, zero}, {zero, one}}
	g := s[0].newTranslations(twiceK[0][0], twiceK[0][1], twiceK[1][0], twiceK[1][1])
	g1, g1Prime, g2, g2Prime := g[0], g[1], g[2], g[3]

	n0 := row[E]{one}.timesOnePlus(g1, g1Prime).timesOnePlus(g2, g2Prime)
	n1 := n0.times(identity, g2Prime)
	return &coordinateChange[E]{n0, n1, n0.times(g1, identity), n1.times(g1, identity)}
}

// apply returns N·U.
func (n *coordinateChange[E]) apply(u pair[E]) *theta[E] {
	column := [4]E{u[0].x.mul(u[1].x), u[0].x.mul(u[1].z), u[0].z.mul(u[1].x), u[0].z.mul(u[1].z)}
	var result [4]E
	for i := range result {
		for j := range column {
			result[i] = result[i].add(n[i][j].mul(column[j]))
		}
	}
	return &theta[E]{result[0], result[1], result[2], result[3]}
}

// g returns G(U, V) = H(N·U ⋆ N·V).
func (n *coordinateChange[E]) g(u, v pair[E]) *theta[E] {
	return n.apply(u).star(n.apply(v)).hadamard()
}
