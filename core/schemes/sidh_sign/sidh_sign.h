// Declares SIDH-sign (Chi-Domínguez, Mateu and Perin, 2022), which is the proof
// of De Feo, Dobson, Galbraith and Zobernig, made a signature by Fiat-Shamir.
// It is broken: the public key is an SIDH key, from which the private key can
// be recovered.
//
//              φ: secret, of degree 2^a
//         E0 -------------------> E1      public key: φ(P0), φ(Q0) in E1[3^b]
//       ψ | degree 3^b            | ψ'
//         v                       v
//         E2 -------------------> E3
//    (P2, Q2)     φ'     (P3, Q3) = φ'(P2, Q2)
//
// (P2, Q2) is the deterministic basis of E2[3^b]. A round commits to E2, P3 and
// Q3. It opens either its bottom, by ker φ', or its two vertical sides, by one
// subgroup index, which gives both the kernel of ψ's dual in (P2, Q2) and that
// of the dual of ψ' in (P3, Q3). docs/specifications/sidh-sign.md has the
// bytes.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_SIGN_SIDH_SIGN_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_SIGN_SIDH_SIGN_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/field/prime.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// Returns the algorithm whose name is "sidh-sign-" followed by the prime's
// name. `rounds` is the paper's κ, and must be a multiple of 8. Nothing is
// computed for the prime until the algorithm is used.
std::unique_ptr<Algorithm> MakeSidhSign(uint8_t id, const Prime& prime,
                                        size_t rounds);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_SIGN_SIDH_SIGN_H_
