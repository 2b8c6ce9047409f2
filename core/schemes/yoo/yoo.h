// Declares the signature of Yoo, Azarderakhsh, Jalali, Jao and Soukharev
// (2017), following Algorithms 6 and 8 of Gorrie's thesis. It is broken: the
// public key is an SIDH key, from which the private key can be recovered.
//
//              φ: secret kernel S, of order 3^b
//         E0 -------------------> E_B     public key: φ(P), φ(Q) in E_B[2^a]
//       ψ | R = P + [r]Q          | φ(R)
//         v                       v
//         E1 -------------------> E2
//              ψ(S)
//
// A round commits to E1 and j(E2), and opens either its two vertical sides, by
// r, or its bottom, by E1 and x(ψ(S)). Unruh's transform makes a signature of
// the rounds: the challenge also covers a hash of each response, in a random
// order. docs/specifications/formats.md has the bytes.
//
// The compressed form (chapter 4 of the thesis) opens the bottom by E1 and the
// index of the subgroup <ψ(S)> in E1's deterministic basis.

#ifndef ISOSIGN_CORE_SCHEMES_YOO_YOO_H_
#define ISOSIGN_CORE_SCHEMES_YOO_YOO_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/field/prime.h"
#include "core/schemes/algorithm.h"

namespace isosign {

enum class YooForm { kPlain, kCompressed };

// Returns the algorithm whose name is "yoo-" followed by the prime's name, and
// by "-compressed" for that form. `rounds` must be a multiple of 8.
std::unique_ptr<Algorithm> MakeYoo(uint8_t id, const Prime& prime,
                                   size_t rounds = 256,
                                   YooForm form = YooForm::kPlain);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_YOO_YOO_H_
