// isopok: a signature from the three-challenge proof of knowledge of an isogeny
// (Basso et al., 2023), cut to one square. It publishes no image of a torsion
// point, so the 2022 attacks on SIDH do not apply. It is not standardised, and
// nobody outside has reviewed it. docs/specifications/isopok.md is the
// specification.
//
//              φ: secret, of degree 2^a
//         E0 -----------------> E1       public key: the canonical model of E1
//       ψ | degree 3^b          | ψ'
//         v                     v
//         E2 -----------------> E3
//              φ'
//
// A round commits to E2 and E3, and opens ψ, φ' or ψ'. Two of them together
// leak φ, or part of it.

#ifndef ISOSIGN_CORE_SCHEMES_ISOPOK_ISOPOK_H_
#define ISOSIGN_CORE_SCHEMES_ISOPOK_ISOPOK_H_

#include <cstdint>
#include <memory>

#include "core/field/prime.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// "isopok-" and the prime's name. `security_bits`, λ, is a multiple of 8.
std::unique_ptr<Algorithm> MakeIsopok(uint8_t id, const Prime& prime,
                                      int security_bits);

// `isopok`'s name and "-ed25519": both sign, and both must verify. `isopok`
// must outlive it.
std::unique_ptr<Algorithm> MakeHybrid(uint8_t id, const Algorithm& isopok);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_ISOPOK_ISOPOK_H_
