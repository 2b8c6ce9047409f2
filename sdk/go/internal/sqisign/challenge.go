package sqisign

// challengeCurve returns E_chl, the quotient of this curve by ⟨[4]K⟩, where K
// should have order 2^(λ+2). This is step 3 of the manual's "Verifying".
func (c *curve[E]) challengeCurve(k point[E], lambda int) (*curve[E], error) {
	domain := projectiveCurve[E]{c.a24, c.one}
	quadruple := func(p point[E]) point[E] { return domain.double(domain.double(p)) }

	// The exponents on this stack count powers of 4.
	stack := []multiple[point[E]]{{k, 0}}
	for j := range lambda / 2 {
		stack = climb(stack, lambda/2-j, quadruple)
		kernel := stack[len(stack)-1].value
		stack = stack[:len(stack)-1]
		if j == 0 {
			if err := c.checkFirstKernel(kernel); err != nil {
				return nil, err
			}
		}
		isogeny := newFourIsogeny(kernel)
		domain = isogeny.codomain()
		for i := range stack {
			stack[i].value = isogeny.image(stack[i].value)
		}
	}
	a, ok := c.greatestModel(stack[0].value.x, stack[0].value.z)
	if !ok {
		return nil, errChallengeSingular
	}
	return c.newCurve(a), nil
}

// checkFirstKernel checks [2^λ]K. If it passes, so would every later kernel.
func (c *curve[E]) checkFirstKernel(kernel point[E]) error {
	doubled := c.double(kernel)
	if !c.hasOrderTwo(doubled) {
		return errChallengeOrder
	}
	if anyZero(doubled.x) {
		return errChallengeAboveOrigin
	}
	return nil
}

// projectiveCurve holds (A + 2)/4 as a fraction, which saves an inversion for each isogeny.
type projectiveCurve[E element[E]] struct{ numerator, denominator E }

func (c projectiveCurve[E]) double(p point[E]) point[E] {
	plus, minus := p.x.add(p.z).square(), p.x.sub(p.z).square()
	xz4 := plus.sub(minus)
	minus = minus.mul(c.denominator)
	return point[E]{plus.mul(minus), xz4.mul(minus.add(c.numerator.mul(xz4)))}
}

// fourIsogeny is the isogeny of degree 4 whose kernel has a generator at t = U/W.
type fourIsogeny[E element[E]] struct {
	u, w         E
	sumOfSquares E // This is U² + W².
	twiceProduct E // This is 2UW.
}

func newFourIsogeny[E element[E]](kernel point[E]) fourIsogeny[E] {
	u, w := kernel.x, kernel.z
	return fourIsogeny[E]{u, w, u.square().add(w.square()), twice(u.mul(w))}
}

// codomain returns the curve with A = 4t⁴ − 2, for which (A + 2)/4 = t⁴.
func (f *fourIsogeny[E]) codomain() projectiveCurve[E] {
	return projectiveCurve[E]{f.u.square().square(), f.w.square().square()}
}

// image maps x to x(xt² + x − 2t)(xt − 1)² / ((t² + 1 − 2xt)(x − t)²).
func (f *fourIsogeny[E]) image(p point[E]) point[E] {
	return point[E]{
		p.x.mul(p.x.mul(f.sumOfSquares).sub(p.z.mul(f.twiceProduct))).mul(p.x.mul(f.u).sub(p.z.mul(f.w)).square()),
		p.z.mul(p.z.mul(f.sumOfSquares).sub(p.x.mul(f.twiceProduct))).mul(p.x.mul(f.w).sub(p.z.mul(f.u)).square()),
	}
}
