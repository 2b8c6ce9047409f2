// Declares isopok, a signature made from the three-challenge proof of knowledge
// of an isogeny (Basso et al., 2023), cut to one square. It publishes no image
// of a torsion point, so the 2022 attacks on SIDH do not apply. It is not
// standardised, and nobody outside this project has reviewed it.
// docs/specifications/isopok.md is the specification.
//
//              φ: secret, of degree 2^a
//         E0 -----------------> E1       public key: the canonical model of E1
//       ψ | degree 3^b          | ψ'
//         v                     v
//         E2 -----------------> E3
//              φ'
//
// A round commits to E2 and E3, and opens one side of the square: ψ (left), φ'
// (bottom) or ψ' (right). Opening two sides of one round would leak φ, or part
// of it.

#ifndef ISOSIGN_CORE_SCHEMES_ISOPOK_ISOPOK_H_
#define ISOSIGN_CORE_SCHEMES_ISOPOK_ISOPOK_H_

#include <cstdint>
#include <memory>

#include "core/field/prime.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// Returns the algorithm whose name is "isopok-" followed by the prime's name.
// `security_bits` is λ, and must be a multiple of 8.
std::unique_ptr<Algorithm> MakeIsopok(uint8_t id, const Prime& prime,
                                      int security_bits);

// Returns the same as MakeEd25519Hybrid: the hybrid of `isopok` and Ed25519.
// Its name is that of `isopok` followed by "-ed25519". Both halves sign, and
// both must verify. `isopok` must outlive it.
std::unique_ptr<Algorithm> MakeHybrid(uint8_t id, const Algorithm& isopok);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_ISOPOK_ISOPOK_H_
