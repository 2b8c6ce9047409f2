#include "core/torsion/subgroup.h"

#include "core/curve/ladder.h"
#include "core/curve/start.h"

namespace isosign {
namespace {

// Returns x/ℓ, where x is a multiple of ℓ.
Integer DivideExactly(const Integer& x, int ell) {
  if (ell == 2) return x >> 1;
  // 3 · 0xaa…ab is 1 modulo 2^1024.
  Integer third;
  for (uint64_t& word : third.word) word = 0xaaaaaaaaaaaaaaaa;
  return x * (third + 1);
}

// Returns the ladder's scalar for each subgroup: s for (1 : s), and ℓs for
// (ℓs : 1).
SecretVector<Integer> Multipliers(const Prime& prime, int ell,
                                  std::span<const Subgroup> subgroups) {
  SecretVector<Integer> scalars;
  for (const Subgroup& subgroup : subgroups) {
    const Coordinates point = CoordinatesOf(prime, ell, subgroup);
    scalars.push_back(
        Select(LiesAlongQ(prime, ell, subgroup), point.p, point.q));
  }
  return scalars;
}

}  // namespace

Integer SubgroupCount(const Prime& prime, int ell) {
  return TimesPower(ell + 1, ell, prime.Exponent(ell) - 1);
}

Subgroup SubgroupOf(const Prime& prime, int ell, const Coordinates& point) {
  const Scalars& scalars = Scalars::Of(prime, ell);
  const uint64_t along_p = scalars.IsUnit(point.p);
  const Integer ratio =
      scalars.Multiply(Select(along_p, point.q, point.p),
                       scalars.Invert(Select(along_p, point.p, point.q)));
  return {Select(along_p, ratio, scalars.order() + DivideExactly(ratio, ell))};
}

Coordinates CoordinatesOf(const Prime& prime, int ell,
                          const Subgroup& subgroup) {
  const uint64_t along_q = LiesAlongQ(prime, ell, subgroup);
  return {Select(along_q, (subgroup.index - prime.Order(ell)) * ell, 1),
          Select(along_q, 1, subgroup.index)};
}

uint64_t LiesAlongQ(const Prime& prime, int ell, const Subgroup& subgroup) {
  return 1 - IsLess(subgroup.index, prime.Order(ell));
}

Mask LieAlongQ(const Field& field, int ell,
               std::span<const Subgroup> subgroups) {
  Mask mask(field, false);
  for (size_t i = 0; i < subgroups.size(); ++i) {
    mask.Set(i, LiesAlongQ(field.prime(), ell, subgroups[i]));
  }
  return mask;
}

Subgroup SampleSubgroup(const Prime& prime, int ell, ByteView random) {
  return {SampleBelow(SubgroupCount(prime, ell), random)};
}

size_t SubgroupSize(const Prime& prime, int ell) {
  return BytesForBits((SubgroupCount(prime, ell) - 1).BitLengthVartime());
}

Secret EncodeSubgroup(const Prime& prime, int ell, const Subgroup& subgroup) {
  Secret out(SubgroupSize(prime, ell));
  subgroup.index.ToBytes(out.ExposeMutable());
  return out;
}

std::optional<Subgroup> ReadSubgroup(const Prime& prime, int ell,
                                     ByteReader& reader) {
  const std::optional<Integer> index =
      ReadBelow(SubgroupCount(prime, ell), SubgroupSize(prime, ell), reader);
  if (!index) return std::nullopt;
  return Subgroup{*index};
}

Point Generator(const Fp2& a, const Basis& basis, int ell,
                std::span<const Subgroup> subgroups) {
  const Mask along_q = LieAlongQ(a.field(), ell, subgroups);
  // x(P - Q) is also x(Q - P).
  const Basis ordered = {Select(along_q, basis.q, basis.p),
                         Select(along_q, basis.p, basis.q), basis.difference};
  return Ladder(a, ordered, Multipliers(a.field().prime(), ell, subgroups),
                a.field().prime().ScalarBits(ell));
}

Point StartGenerator(const Field& field, int ell,
                     std::span<const Subgroup> subgroups) {
  return StartKernel(field, ell, Multipliers(field.prime(), ell, subgroups),
                     LieAlongQ(field, ell, subgroups));
}

Point DualKernelPreimage(const Basis& basis, int ell,
                         std::span<const Subgroup> subgroups) {
  return Select(LieAlongQ(basis.p.x.field(), ell, subgroups), basis.p, basis.q);
}

}  // namespace isosign
