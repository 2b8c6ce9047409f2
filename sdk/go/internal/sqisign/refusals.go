package sqisign

import "errors"

// These are the manual's "Refusals", in its order.
var (
	errLength      = errors.New("it has the wrong length")
	errCoordinate  = errors.New("a coordinate of its curve is not below p")
	errCoefficient = errors.New("its curve has the coefficient 2, -2 or 0")
	errHint        = errors.New("a hint has h = 0")
	errMatrixEntry = errors.New("an entry of its matrix is too large")
	errMatrixSign  = errors.New("its matrix is not normal")

	errKeyBasis = errors.New("its hint does not give a basis")

	errChallengeOrder       = errors.New("the challenge's kernel has the wrong order")
	errChallengeAboveOrigin = errors.New("the challenge's kernel contains the point (0, 0)")
	errChallengeSingular    = errors.New("the challenge curve is singular")

	errMatrixColumn = errors.New("its matrix has a column of zeros")
	errMatrixBasis  = errors.New("the challenge curve's hint does not give a basis")
	errMatrixResult = errors.New("its matrix gives the identity or the point (0, 0)")

	errGluingOrder        = errors.New("a point of the response's kernel has the wrong order")
	errGluingDependent    = errors.New("the points of the response's kernel are not independent")
	errGluingNotIsotropic = errors.New("the gluing's kernel is not isotropic")
	errGluingDegenerate   = errors.New("the gluing is degenerate")

	errChainDegenerate   = errors.New("an isogeny of the response is degenerate")
	errChainNotIsotropic = errors.New("the response's kernel is not isotropic")

	errSplittingNotProduct = errors.New("the response's codomain is not a product of curves")
	errSplittingSingular   = errors.New("a factor of the response's codomain is singular")

	errHash = errors.New("it does not match the key and the message")
)
