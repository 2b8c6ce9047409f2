package sqisign

// This file follows the manual's "The other isogenies" and "Splitting".

// generators holds the images so far of one multiple of T₁ and the same multiple of T₂.
type generators[E element[E]] [2]theta[E]

// chain runs the e isogenies of degree (2, 2) whose kernel is ⟨[4]T₁, [4]T₂⟩,
// and returns the greatest model of the codomain's second factor.
func (s product[E]) chain(t [2]pair[E], e int) (E, error) {
	stack, err := s.glue(t, e)
	if err != nil {
		return *new(E), err
	}
	null, err := lastNullPoint(stack, e)
	if err != nil {
		return *new(E), err
	}
	return s[0].split(null)
}

// lastNullPoint runs the isogenies 2 to e, given the images under the gluing.
func lastNullPoint[E element[E]](stack []multiple[generators[E]], e int) (theta[E], error) {
	var codomain surface[E]
	isotropic := true
	for k := 2; k < e; k++ {
		// The gluing supplies the second isogeny's kernel, so this first doubles when k is 3.
		stack = climb(stack, e-k, codomain.double)
		isogeny := newThetaIsogeny(stack[len(stack)-1].value)
		stack = stack[:len(stack)-1]
		if isogeny.isDegenerate() {
			return theta[E]{}, errChainDegenerate
		}
		// A zero in a later isogeny counts first, so this refusal waits for the end.
		isotropic = isotropic && isogeny.isIsotropic()
		codomain = isogeny.codomain()
		if k+1 < e && !codomain.canDouble {
			return theta[E]{}, errChainDegenerate
		}
		for i := range stack {
			codomain.mapOnto(&stack[i].value)
		}
	}
	if !isotropic {
		return theta[E]{}, errChainNotIsotropic
	}
	// The last isogeny is not checked, since the splitting follows it.
	return newThetaIsogeny(stack[0].value).codomain().null, nil
}

// thetaIsogeny is an isogeny after the gluing. It holds H(S(H(K₁))) and H(S(H(K₂))).
type thetaIsogeny[E element[E]] struct{ k1, k2 theta[E] }

func newThetaIsogeny[E element[E]](k generators[E]) *thetaIsogeny[E] {
	return &thetaIsogeny[E]{*k[0].hadamard().square().hadamard(), *k[1].hadamard().square().hadamard()}
}

func (f *thetaIsogeny[E]) isDegenerate() bool { return anyZero(f.k1.x, f.k1.y) || f.k2.hasZero() }

// isIsotropic reports whether y₁z₁x₂t₂ = x₁t₁y₂z₂.
func (f *thetaIsogeny[E]) isIsotropic() bool {
	k1, k2 := &f.k1, &f.k2
	return k1.y.mul(k1.z).mul(k2.x).mul(k2.t) == k1.x.mul(k1.t).mul(k2.y).mul(k2.z)
}

// surface is the codomain of an isogeny after the gluing.
type surface[E element[E]] struct {
	null        theta[E] // This is O.
	inverseNull theta[E] // This is 1/O.
	inverseDual theta[E] // This is 1/H(S(O)).
	canDouble   bool     // It is false if H(S(O)) has a zero.
}

// codomain returns the surface with these values:
//
//	O   = (x₁x₂y₂, y₁x₂y₂, x₁y₂z₂, y₁x₂t₂)
//	1/O = (y₁z₂t₂, x₁z₂t₂, y₁x₂t₂, x₁y₂z₂)
func (f *thetaIsogeny[E]) codomain() (s surface[E]) {
	k1, k2 := &f.k1, &f.k2
	x1y2, y1x2, z2t2 := k1.x.mul(k2.y), k1.y.mul(k2.x), k2.z.mul(k2.t)
	s.null = theta[E]{x1y2.mul(k2.x), y1x2.mul(k2.y), x1y2.mul(k2.z), y1x2.mul(k2.t)}
	s.inverseNull = theta[E]{k1.y.mul(z2t2), k1.x.mul(z2t2), s.null.t, s.null.z}
	dual := s.null
	s.canDouble = !dual.square().hadamard().hasZero()
	s.inverseDual = *dual.invert()
	return s
}

// mapOnto replaces each point P of the previous surface by its image, H(S(H(P))) ⋆ 1/O.
func (s *surface[E]) mapOnto(points *generators[E]) {
	for i := range points {
		points[i].hadamard().square().hadamard().star(&s.inverseNull)
	}
}

// double returns 2P = H(S(H(S(P))) ⋆ 1/H(S(O))) ⋆ 1/O for each point P.
func (s *surface[E]) double(points generators[E]) generators[E] {
	for i := range points {
		points[i].square().hadamard().square().star(&s.inverseDual).hadamard().star(&s.inverseNull)
	}
	return points
}

// split returns the greatest model of the second factor of the surface with this null point.
func (k *field[E]) split(null theta[E]) (E, error) {
	a, b, c, d := null.x.add(null.z), null.y.add(null.t), null.y.sub(null.t), null.x.sub(null.z)
	if anyZero(a, b, c, d) {
		return *new(E), errSplittingSingular
	}
	if a.mul(d) != b.mul(c) {
		return *new(E), errSplittingNotProduct
	}
	// With no zero in the pair, a model has a zero denominator exactly when a⁴ = c⁴.
	model, ok := k.greatestModel(a, c)
	if !ok || a.square().square() == b.square().square() {
		return *new(E), errSplittingSingular
	}
	return model, nil
}
