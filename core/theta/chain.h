// Chains of (2,2)-isogenies between products of two elliptic curves, for each
// round of a batch, in constant time. See "The chain" in
// docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_THETA_CHAIN_H_
#define ISOSIGN_CORE_THETA_CHAIN_H_

#include <array>
#include <span>

#include "core/batch/work.h"
#include "core/theta/gluing.h"
#include "core/theta/splitting.h"

namespace isosign::theta {

// The rounds that passed each check of the steps between the first and the
// last.
struct StepChecks {
  // No coordinate vanishes that the formulas divide by.
  Mask generic;
  // Every step's kernel is isotropic.
  Mask isotropic;
};

struct Chain {
  // The rounds that passed every check. In the others, `factors` means nothing.
  Mask Sound() const;

  std::array<Factor, 2> factors;
  GluingChecks gluing;
  StepChecks steps;
  SplittingChecks splitting;
};

// The isogeny with the kernel <[4]T₁, [4]T₂>, where T₁ and T₂ have the order
// 2^(length + 2), and the length is at least 2. Each carried point P lies on
// the first curve, and stands for (P, 0). The prime is of the theta family.
Chain WalkChain(Inverter& inverter, const std::array<Side, 2>& domain,
                int length, std::span<const Point> carried = {});

// An estimate of what one round's chain costs.
batch::Work ChainCost(const Prime& prime, int length, int carried);

}  // namespace isosign::theta

#endif  // ISOSIGN_CORE_THETA_CHAIN_H_
