// Identifies the cyclic subgroups of order ℓ^e of a curve, for ℓ = 2 or 3, by
// an index relative to a basis (P, Q). Everything takes constant time.

#ifndef ISOSIGN_CORE_TORSION_SUBGROUP_H_
#define ISOSIGN_CORE_TORSION_SUBGROUP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/curve/basis.h"
#include "core/torsion/scalars.h"

namespace isosign {

// A cyclic subgroup. Each has exactly one index (Chi-Domínguez et al.,
// equation 2):
//
//   s         (1 : s)    <P + [s]Q>,   for s below ℓ^e
//   ℓ^e + s   (ℓs : 1)   <[ℓs]P + Q>,  for s below ℓ^(e - 1)
struct Subgroup {
  Integer index;
};

// Returns the number of subgroups, (ℓ + 1)·ℓ^(e - 1).
Integer SubgroupCount(const Prime& prime, int ell);

// Returns the subgroup that `point` generates. The point must have order ℓ^e,
// which means that one of its coordinates is a unit.
Subgroup SubgroupOf(const Prime& prime, int ell, const Coordinates& point);
// Returns the coordinates of the subgroup's generator: (1, s) or (ℓs, 1).
Coordinates CoordinatesOf(const Prime& prime, int ell,
                          const Subgroup& subgroup);
// Returns 1 for a subgroup (ℓs : 1) and 0 for (1 : s). For ℓ = 2 in a basis
// from StartBasis or FindBasisVartime, the former are the subgroups that lie
// above (0, 0).
uint64_t LiesAlongQ(const Prime& prime, int ell, const Subgroup& subgroup);
// Returns LiesAlongQ for each round's subgroup.
Mask LieAlongQ(const Field& field, int ell,
               std::span<const Subgroup> subgroups);

// Returns a random subgroup, from kSampleSize random bytes. The distribution is
// within 2^-128 of uniform over all subgroups.
Subgroup SampleSubgroup(const Prime& prime, int ell, ByteView random);

// Returns the size of an encoded subgroup: the fewest bytes that hold every
// index.
size_t SubgroupSize(const Prime& prime, int ell);
// Encodes the index, little-endian in SubgroupSize bytes.
Secret EncodeSubgroup(const Prime& prime, int ell, const Subgroup& subgroup);
// Reads what EncodeSubgroup writes. Returns nullopt if the reader runs out or
// the index is not below SubgroupCount.
std::optional<Subgroup> ReadSubgroup(const Prime& prime, int ell,
                                     ByteReader& reader);

// Returns the generator of each round's subgroup, on the curve with coefficient
// `a`: the point whose coordinates CoordinatesOf gives. It costs LadderCost.
Point Generator(const Fp2& a, const Basis& basis, int ell,
                std::span<const Subgroup> subgroups);
// Does what Generator does, on E0 and in StartBasis. It costs StartLadderCost.
Point StartGenerator(const Field& field, int ell,
                     std::span<const Subgroup> subgroups);

// Returns a point that forms a basis with the subgroup's generator: Q for
// (1 : s), and P for (ℓs : 1). Its image under the isogeny whose kernel is the
// subgroup generates the kernel of the dual isogeny.
Point DualKernelPreimage(const Basis& basis, int ell,
                         std::span<const Subgroup> subgroups);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_SUBGROUP_H_
