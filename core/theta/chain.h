// Computes chains of (2,2)-isogenies between products of two elliptic curves,
// for each round of a batch, in constant time. See "The chain" in
// docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_THETA_CHAIN_H_
#define ISOSIGN_CORE_THETA_CHAIN_H_

#include <array>
#include <span>

#include "core/batch/work.h"
#include "core/theta/gluing.h"
#include "core/theta/splitting.h"

namespace isosign::theta {

// The rounds that passed each check of the chain's inner isogenies, which are
// those between the first and the last.
struct IsogenyChecks {
  // No coordinate that the formulas divide by is zero.
  Mask generic;
  // Every isogeny's kernel is isotropic.
  Mask isotropic;
};

// The result of a chain: the two curves of its codomain, and its checks.
struct Chain {
  // Returns the rounds that passed every check. In the others, `factors` is
  // meaningless.
  Mask Sound() const;

  std::array<Factor, 2> factors;
  GluingChecks gluing;
  IsogenyChecks steps;
  SplittingChecks splitting;
};

// Computes the isogeny with the kernel <[4]T₁, [4]T₂>, as a chain of `length`
// (2,2)-isogenies. T₁ and T₂ have the order 2^(length + 2), and the length must
// be at least 2. Each carried point P lies on the first curve, and stands for
// (P, 0). The prime must be of the theta family.
Chain WalkChain(Inverter& inverter, const std::array<Side, 2>& domain,
                int length, std::span<const Point> carried = {});

// Returns an estimate of what one round's chain costs.
batch::Work ChainCost(const Prime& prime, int length, int carried);

}  // namespace isosign::theta

#endif  // ISOSIGN_CORE_THETA_CHAIN_H_
