#include "core/integer/minkowski.h"

#include <algorithm>
#include <utility>

#include "core/integer/divisor.h"

// Up to rank 4, a sorted basis is reduced exactly when no vector gets shorter
// by adding earlier ones with the coefficients -1, 0 and 1. A sweep reduces
// each pair by Gauss's step, which also sorts, and then tries those sums. So
// the basis is reduced once a sweep has changed nothing.

namespace isosign::integer {
namespace {

constexpr int kRank = 4;

// In order, these exchanges sort any four values.
constexpr std::pair<int, int> kPairs[] = {{0, 1}, {2, 3}, {0, 2},
                                          {1, 3}, {0, 3}, {1, 2}};

// The coefficients of the first three vectors in each sum that has at least two
// of them, up to sign. The first two sums also serve the third vector.
using Signs = std::array<int, kRank - 1>;
constexpr Signs kSums[] = {{1, 1, 0},  {1, -1, 0}, {1, 0, 1}, {1, 0, -1},
                           {0, 1, 1},  {0, 1, -1}, {1, 1, 1}, {1, 1, -1},
                           {1, -1, 1}, {1, -1, -1}};

// The sweeps that take the values down by this many bits. See "Counts and
// widths" in docs/sqisign-signing.md.
int SweepsFor(int bits) { return bits / 2 + 8; }

Int PlusMultiple(const Int& sum, int sign, const Int& term) {
  return sign == 0 ? sum : sign > 0 ? sum + term : sum - term;
}

class Lattice {
 public:
  // No vector gets longer, except that a sum of four is built one term at a
  // time. An entry of `dual_` is the inner product of a dual vector with one of
  // the given basis. At the end, no dual vector is longer than 2.
  Lattice(const Matrix4& gram, int bits) {
    for (int i = 0; i < kRank; ++i) {
      for (int j = 0; j < kRank; ++j) {
        gram_[i][j] = gram[i][j].Narrow(bits + 4);
        dual_[i][j] = Int(i == j ? 1 : 0).Wrap(bits / 2 + 2);
      }
    }
  }

  // Returns 1 if it changed something or could not finish, and 0 if not.
  uint64_t Sweep() {
    uint64_t changed = 0;
    for (const auto& [i, j] : kPairs) changed |= ReducePair(i, j);
    return changed | TrySums(2) | TrySums(3);
  }

  MinkowskiReduction Finish() {
    for (int n = 1; n < kRank; ++n) {
      const uint64_t negative = IsNegative(Gram(0, n));
      for (int k = 0; k < kRank; ++k) {
        if (k != n) Gram(n, k) = NegateIf(negative, Gram(n, k));
        dual_[n][k] = NegateIf(negative, dual_[n][k]);
      }
    }
    for (int i = 0; i < kRank; ++i) {
      for (int j = 0; j < i; ++j) gram_[i][j] = gram_[j][i];
    }
    return {gram_, dual_};
  }

 private:
  // Only the upper half is kept up to date.
  Int& Gram(int i, int j) { return gram_[std::min(i, j)][std::max(i, j)]; }

  // Takes q times vector i off vector j.
  void Subtract(int j, const Int& q, int i) {
    const auto set = [](Int& entry, const Int& value) {
      entry = value.Narrow(entry.bits());
    };
    const Int product = Gram(i, j) - q * Gram(i, i);
    set(Gram(j, j), Gram(j, j) - q * (Gram(i, j) + product));
    set(Gram(i, j), product);
    for (int k = 0; k < kRank; ++k) {
      if (k != i && k != j) set(Gram(j, k), Gram(j, k) - q * Gram(i, k));
      dual_[i][k] = (dual_[i][k] + q * dual_[j][k]).Wrap(dual_[i][k].bits());
    }
  }

  uint64_t ReducePair(int i, int j) {
    uint64_t changed = IsLess(Gram(j, j), Gram(i, i));
    SwapIf(changed, Gram(i, i), Gram(j, j));
    for (int k = 0; k < kRank; ++k) {
      if (k != i && k != j) SwapIf(changed, Gram(i, k), Gram(j, k));
      SwapIf(changed, dual_[i][k], dual_[j][k]);
    }
    const Int q = Divisor(Gram(i, i)).NearestShort(Gram(i, j), changed);
    Subtract(j, q, i);
    return changed | (IsZero(q) ^ 1);
  }

  // Takes off vector j the sum of earlier ones that shortens it most, if any.
  uint64_t TrySums(int j) {
    Int best_change = 0;
    std::array<Int, kRank - 1> best;
    for (const Signs& signs : kSums) {
      if (j == 2 && signs[2] != 0) break;
      // The squared length of the sum, and its inner product with vector j.
      Int length = 0;
      Int product = 0;
      for (int i = 0; i < j; ++i) {
        length = PlusMultiple(length, signs[i] * signs[i], Gram(i, i));
        for (int k = 0; k < i; ++k) {
          const int sign = signs[i] * signs[k];
          if (sign != 0) length = PlusMultiple(length, sign, Gram(i, k) << 1);
        }
        product = PlusMultiple(product, signs[i], Gram(i, j));
      }
      const Int change = length - (Abs(product) << 1);
      const uint64_t better = IsLess(change, best_change);
      best_change = Select(better, change, best_change);
      for (int i = 0; i < j; ++i) {
        best[i] =
            Select(better, NegateIf(IsNegative(product), signs[i]), best[i]);
      }
    }
    for (int i = 0; i < j; ++i) Subtract(j, best[i], i);
    return IsNegative(best_change);
  }

  Matrix4 gram_;
  Matrix4 dual_;
};

}  // namespace

std::optional<MinkowskiReduction> ReduceMinkowski(const Matrix4& gram,
                                                  int least_bits,
                                                  const Limits& limits) {
  int bits = 0;
  for (int i = 0; i < kRank; ++i) bits = std::max(bits, gram[i][i].bits());
  Lattice lattice(gram, bits);
  const int sweeps = SweepsFor(std::max(bits - least_bits, 0));
  uint64_t needed = 1;
  for (int sweep = 0; sweep < sweeps; ++sweep) needed += lattice.Sweep();
  if (!limits.Allow("sweeps of the response's lattice", needed, sweeps)) {
    return std::nullopt;
  }
  return lattice.Finish();
}

}  // namespace isosign::integer
