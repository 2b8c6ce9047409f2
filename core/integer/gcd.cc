#include "core/integer/gcd.h"

#include <algorithm>

#include "core/integer/words.h"

namespace isosign::integer {
namespace {

// Runs the binary gcd algorithm on two numbers of the same width, of which b is
// odd. Each iteration shortens one of them by a bit, so a ends as 0 and b as
// the gcd. After each iteration, `mirror(odd, swap)` receives two masks that
// say what it did: it exchanged the numbers if `swap`, subtracted b from a if
// `odd`, and then halved a.
template <class Mirror>
void BinaryGcd(Int& a, Int& b, Mirror mirror) {
  const int n = a.words();
  for (int step = 0; step < 2 * a.bits(); ++step) {
    const uint64_t odd = MaskOf(IsOdd(a));
    const uint64_t swap =
        MaskOf(words::SubtractMasked(a.data(), b.data(), odd, n));
    // If a - b was negative, make (a, b) into (b - a, a).
    words::AddMasked(b.data(), a.data(), swap, n);
    uint64_t carry = swap & 1;
    for (int i = 0; i < n; ++i) {
      a.data()[i] = words::AddWithCarry(a.data()[i] ^ swap, 0, carry);
    }
    words::ShiftRight(a.data(), n, 1, 1);
    mirror(odd, swap);
  }
}

}  // namespace

Int Gcd(const Int& a, const Int& b) {
  const int bits = std::max(a.bits(), b.bits()) + 1;
  Int x = Abs(a).Narrow(bits);
  Int y = Abs(b).Narrow(bits);
  const int n = x.words();

  // Take out the common factors of 2, which leaves one of the numbers odd.
  Int either = x;
  for (int i = 0; i < n; ++i) either.data()[i] |= y.data()[i];
  const uint64_t twos = SplitOffTwos(Select(IsZero(either), 1, either)).twos;
  words::ShiftRight(x.data(), n, twos, bits);
  words::ShiftRight(y.data(), n, twos, bits);
  SwapIf(IsOdd(x), x, y);

  BinaryGcd(x, y, [](uint64_t, uint64_t) {});
  words::ShiftLeft(y.data(), n, twos, bits);
  return y;
}

Inverse InvertModulo(const Int& a, const Int& modulus) {
  const int bits = modulus.bits();
  const int n = modulus.words();
  // Throughout, x = u·a and y = v·a modulo the modulus.
  Int x = a.Narrow(bits);
  Int y = modulus;
  Int u = Int(1).Narrow(bits);
  Int v = Int(0).Narrow(bits);
  BinaryGcd(x, y, [&](uint64_t odd, uint64_t swap) {
    words::SwapMasked(u.data(), v.data(), swap, n);
    const uint64_t borrow = words::SubtractMasked(u.data(), v.data(), odd, n);
    words::AddMasked(u.data(), modulus.data(), MaskOf(borrow), n);
    // The top word, which holds the sign, has room for this sum.
    words::AddMasked(u.data(), modulus.data(), MaskOf(IsOdd(u)), n);
    words::ShiftRight(u.data(), n, 1, 1);
  });
  return {v, IsEqual(y, 1)};
}

}  // namespace isosign::integer
