#include "core/curve/supersingular.h"

#include <vector>

#include "core/base/hash.h"
#include "core/curve/curve.h"
#include "core/field/roots.h"

namespace isosign {
namespace {

constexpr int kSoundnessBits = 128;

// Hashes each round's coefficient to an x-coordinate, whose two parts have one
// bit fewer than p.
Fp2 HashToX(const Fp2& a, int trial) {
  const Prime& prime = a.field().prime();
  std::vector<Element> xs;
  for (const Element& value : a.Values()) {
    const Bytes bytes = Xof(prime.name, "supersingular")
                            .Add(Encode(prime, value))
                            .AddNumber(trial)
                            .Finish(prime.fp2_size());
    const auto part = [&](size_t start) {
      return Integer::FromBytes(ByteView(bytes).subspan(start, prime.fp_size()))
          .LowBits(prime.bits - 1);
    };
    xs.push_back({part(0), part(prime.fp_size())});
  }
  return {a.field(), xs};
}

}  // namespace

// A curve with (p + 1)² points is killed by p + 1, and its twist by p - 1,
// which makes [p + 1]P = [2]P there.
//
// On a curve with N points, the number of points that m kills divides m² - N.
// For any N except (p + 1)², Hasse's bound leaves at most 4p points killed by
// p + 1, and on the twist 4p killed by p - 1 and 8p + 8 by p + 3, which x alone
// cannot tell apart. So about 8p values of x are accepted, of the
// 2^(2·bits - 2) that the hash can give: fewer than one in 2^(bits - 6).
Mask IsSupersingular(const Fp2& a) {
  const Prime& prime = a.field().prime();
  const Curve curve = Curve::WithCoefficient(a);
  Mask passed = IsSmooth(curve);
  for (int trial = 0; trial * (prime.bits - 6) < kSoundnessBits; ++trial) {
    const Point point = Point::Affine(HashToX(a, trial));
    const Point multiple =
        MultiplyByPower(curve, ClearCofactor(curve, point, 2), 2, prime.a);
    const Mask on_curve = IsSquare(YSquared(a, point.x));
    passed &=
        (on_curve & IsIdentity(multiple)) |
        (~on_curve & HaveSameX(multiple, MultiplyByPower(curve, point, 2, 1)));
    if (!passed.AnyVartime()) break;  // The curves are public.
  }
  return passed;
}

}  // namespace isosign
