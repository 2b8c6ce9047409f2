// Walks both ways around eight squares of isogenies on p434, all at once, and
// shows that each square commutes:
//
//         2^216
//     E0 -------> EA
//      |           |  3^137
//     EB -------> EAB
//
// This is the only example that uses the mathematical headers.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "core/curve/start.h"
#include "core/field/field.h"
#include "core/field/inverter.h"
#include "core/isogeny/walk.h"

namespace {

using isosign::Curve;
using isosign::Field;
using isosign::Isogeny;
using isosign::Mask;
using isosign::Point;

// Divides `curve` by the point `first`, whose order is a power of `first_ell`,
// and then by the image of `second`. Clears `valid` where a kernel is unsound.
Curve WalkTwoSides(const Curve& curve, const Point& first, int first_ell,
                   const Point& second, int second_ell, Mask& valid) {
  const Isogeny one = isosign::Walk(curve, first, first_ell, {second});
  const Isogeny two = isosign::Walk(one.codomain, one.images[0], second_ell);
  valid &= one.valid & two.valid;
  return two.codomain;
}

}  // namespace

int main() {
  // A field is a prime, a backend and a number of rounds. Every value below has
  // one element for each round, and with IFMA all eight share the vector lanes.
  constexpr size_t kRounds = 8;
  const Field field(isosign::kP434, *isosign::AvailableBackends().back(),
                    kRounds);

  // Round k takes the kernels P + [k]Q in the start curve's two bases.
  std::vector<isosign::Integer> scalars(kRounds);
  for (uint64_t k = 0; k < kRounds; ++k) scalars[k] = k;
  const Point even = isosign::StartKernel(field, 2, scalars);
  const Point odd = isosign::StartKernel(field, 3, scalars);

  const Curve start = isosign::StartCurve(field);
  Mask valid(field, true);
  const Curve across_first = WalkTwoSides(start, even, 2, odd, 3, valid);
  const Curve down_first = WalkTwoSides(start, odd, 3, even, 2, valid);

  // One inversion turns all sixteen j-invariants from fractions into elements.
  const auto [j, other_j] = isosign::Inverter().Divide(
      valid, JInvariant(across_first), JInvariant(down_first));
  const Mask commutes = valid & IsEqual(j, other_j);

  const auto values = j.Values();
  for (size_t k = 0; k < kRounds; ++k) {
    std::cout << "k = " << k << ": Re(j) mod 2^64 = " << values[k].re.word[0]
              << (commutes[k] ? ", both ways\n" : ", one way only\n");
  }
  return commutes.AllVartime() ? 0 : 1;
}
