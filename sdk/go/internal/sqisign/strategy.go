package sqisign

// A chain of isogenies needs many multiples of its kernel's generator. It gets
// each one by doubling, or by carrying it through the earlier isogenies. So it
// keeps a stack of multiples, with the highest on top.

// multiple is the image so far of 2^exponent times a generator.
type multiple[P any] struct {
	value    P
	exponent int
}

// nextExponent picks the next multiple to keep, on the way from one exponent up
// to a greater one. Any choice gives the same chain. Doubling costs about twice
// as much as carrying, which puts the best choice near 3/8 of the way.
func nextExponent(from, to int) int { return from + max(1, 3*(to-from)/8) }

// climb doubles the top of the stack until it has that exponent, and keeps some multiples on the way.
func climb[P any](stack []multiple[P], exponent int, double func(P) P) []multiple[P] {
	for top := stack[len(stack)-1]; top.exponent < exponent; {
		for next := nextExponent(top.exponent, exponent); top.exponent < next; top.exponent++ {
			top.value = double(top.value)
		}
		stack = append(stack, top)
	}
	return stack
}
