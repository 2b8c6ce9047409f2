// The cyclic subgroups of order ℓ^e of a curve, for ℓ = 2 or 3, by name in a
// basis (P, Q). All in constant time.

#ifndef ISOSIGN_CORE_TORSION_SUBGROUP_H_
#define ISOSIGN_CORE_TORSION_SUBGROUP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/curve/basis.h"
#include "core/torsion/scalars.h"

namespace isosign {

// Each subgroup has one index (Chi-Domínguez et al., equation 2):
//
//   s         (1 : s)    <P + [s]Q>,   for s below ℓ^e
//   ℓ^e + s   (ℓs : 1)   <[ℓs]P + Q>,  for s below ℓ^(e - 1)
struct Subgroup {
  Integer index;
};

// (ℓ + 1)·ℓ^(e - 1).
Integer SubgroupCount(const Prime& prime, int ell);

// That which a point of order ℓ^e generates: one of its coordinates is a unit.
Subgroup SubgroupOf(const Prime& prime, int ell, const Coordinates& point);
// (1, s) or (ℓs, 1).
Coordinates CoordinatesOf(const Prime& prime, int ell,
                          const Subgroup& subgroup);
// 1 for (ℓs : 1) and 0 for (1 : s). For ℓ = 2 in a basis from StartBasis or
// FindBasisVartime, the former are the subgroups that lie above (0, 0).
uint64_t LiesAlongQ(const Prime& prime, int ell, const Subgroup& subgroup);
Mask LieAlongQ(const Field& field, int ell,
               std::span<const Subgroup> subgroups);

// Within 2^-128 of uniform over all subgroups, from kSampleSize random bytes.
Subgroup SampleSubgroup(const Prime& prime, int ell, ByteView random);

// The index, little-endian in the fewest bytes that hold them all.
size_t SubgroupSize(const Prime& prime, int ell);
Secret EncodeSubgroup(const Prime& prime, int ell, const Subgroup& subgroup);
// Nothing if the reader runs out or the index is not below the count.
std::optional<Subgroup> ReadSubgroup(const Prime& prime, int ell,
                                     ByteReader& reader);

// The point with CoordinatesOf each round's subgroup, on the curve with
// coefficient `a`. It costs LadderCost.
Point Generator(const Fp2& a, const Basis& basis, int ell,
                std::span<const Subgroup> subgroups);
// On E0, in StartBasis. It costs StartLadderCost.
Point StartGenerator(const Field& field, int ell,
                     std::span<const Subgroup> subgroups);

// Q for (1 : s) and P for (ℓs : 1): a point that makes a basis with the
// generator. Carried through the isogeny whose kernel is the subgroup, it
// generates the kernel of the dual.
Point DualKernelPreimage(const Basis& basis, int ell,
                         std::span<const Subgroup> subgroups);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_SUBGROUP_H_
