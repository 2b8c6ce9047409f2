// Implements the ladders whose differences are affine, written once for every
// prime and backend. The conventions are those of formulas.h.

#ifndef ISOSIGN_CORE_CURVE_LADDER_FORMULAS_H_
#define ISOSIGN_CORE_CURVE_LADDER_FORMULAS_H_

#include "core/curve/formulas.h"
#include "core/curve/ladder_kernels.h"

namespace isosign::kernel {

// Computes P + Q as Add in formulas.h does, for a difference with Z = 1.
// 1M + 2S, not counting the Cross.
template <class L>
void Add(Point<L>& out, const Cross<L>& pq, const Lazy<L>& difference) {
  SetSquare(out.x, pq.x);
  SetProduct(out.z, Square(pq.z), difference);
}

// A multiple U of a point T, and its neighbor U - T.
template <class L>
struct WithNeighbor {
  Point<L> multiple, neighbor;
};

// Replaces U by 2U. The new neighbor is U + (U - T). `x` is the x-coordinate of
// T. 6M + 4S.
template <class L>
void Double(WithNeighbor<L>& pair, const Lazy<L>& x, const Lazy<L>& a24) {
  const Spread<L> multiple(pair.multiple);
  Add(pair.neighbor, Cross<L>(multiple, Spread<L>(pair.neighbor)), x);
  Double(pair.multiple, multiple, a24);
}

// The state of Bernstein's ladder for [a]P + [b]Q ("Differential addition
// chains", 2006). With (m, n) the bits of (a, b) that have been read so far, it
// holds three corners of the square {m, m + 1} × {n, n + 1}: the one where both
// scalars are odd, the one where both are even, and one of the other two.
template <class L>
struct BiscalarLadder {
  Point<L> odd, even, mixed;
  // The affine x-coordinates of P, Q, P + Q and P - Q.
  Lazy<L> p, q, sum, difference;
  Lazy<L> a24;
};

// Returns `if_set` in the given lanes, and `if_clear` in the others.
template <class L>
Lazy<L> Select(unsigned lanes, Lazy<L> if_set, Lazy<L> if_clear) {
  Swap(if_clear, if_set, lanes);
  return if_clear;
}

// Runs one iteration of the ladder, which reads one more bit of each scalar.
// 9M + 6S.
template <class L>
void BiscalarStep(BiscalarLadder<L>& state, const BiscalarChoices& choices) {
  Swap(state.even, state.odd, choices.add_odd);
  Spread<L> partner(state.even);
  Spread<L> mixed(state.mixed);
  Add(state.odd, Cross<L>(partner, Spread<L>(state.odd)),
      Select(choices.differ_by_sum, state.sum, state.difference));
  Add(state.mixed, Cross<L>(partner, mixed),
      Select(choices.differ_by_p, state.p, state.q));
  Swap(partner.sum, mixed.sum, choices.double_mixed);
  Swap(partner.difference, mixed.difference, choices.double_mixed);
  Double(state.even, partner, state.a24);
}

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_CURVE_LADDER_FORMULAS_H_
