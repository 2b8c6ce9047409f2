#include "core/field/roots.h"

#include <vector>

namespace isosign {

Fp Power(const Fp& base, const Integer& exponent) {
  constexpr int kWindow = 5;
  std::vector<Fp> powers = {Fp::Constant(base.field(), 1)};
  while (powers.size() < 1 << kWindow) powers.push_back(powers.back() * base);

  int position = exponent.BitLengthVartime() / kWindow * kWindow;
  Fp result = powers[exponent.Bits(position, kWindow)];
  while (position > 0) {
    position -= kWindow;
    for (int i = 0; i < kWindow; ++i) result.SquareInPlace();
    const uint64_t window = exponent.Bits(position, kWindow);
    if (window != 0) result *= powers[window];
  }
  return result;
}

Mask IsSquare(const Fp& a) {
  return ~(Power(a, a.field().prime().p >> 1) + 1).IsZero();
}

Mask IsSquare(const Fp2& a) { return IsSquare(Norm(a)); }

// If (u + vi)² = x + yi and δ² = x² + y², then t = (x + δ)/2 is u² or -v². One
// power of t gives its root, or that of -t, and the inverse of that root; and
// 2uv = y gives the other part.
Fp2 SquareRootWithSign(const Fp2& a, RootSign sign) {
  const Integer& p = a.field().prime().p;
  const Fp half = Fp::Broadcast(a.field(), (p + 1) >> 1);
  const Fp x = Real(a);
  const Fp y = Imaginary(a);

  // For y = 0 the root δ = -x would make t zero.
  const Fp delta = Select(y.IsZero(), x, Power(Norm(a), (p + 1) >> 2));
  const Fp t = (x + delta) * half;
  const Fp inverse_root = Power(t, p >> 2);  // t^((p - 3)/4)
  const Fp root = inverse_root * t;
  const Fp other = y * half * inverse_root;
  return Select(
      IsEqual(Square(root), t), Complex(root, other),
      sign == RootSign::kPlusI ? Complex(-other, root) : Complex(other, -root));
}

Fp2 SquareRoot(const Fp2& a) { return SquareRootWithSign(a, RootSign::kPlusI); }

}  // namespace isosign
