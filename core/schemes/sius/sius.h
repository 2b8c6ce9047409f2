// Declares SIUS, the undeniable signature of Jao and Soukharev (2014), on the
// primes of Jalali, Azarderakhsh and Mozaffari Kermani (2017). It is broken:
// the public key is an SIDH key, from which the private key can be recovered.
//
// The key's kernel K_A has order 2^a, and the message's K_M has order 3^b. The
// signature is E_AM = E0/<K_A, K_M>, with the image there of E0's basis of the
// 5^c-torsion. A proof (rounds.h) moves the square of K_A and K_M along a
// random 5-power isogeny, and opens either that isogeny or the moved square.
// docs/specifications/sius.md has the bytes.

#ifndef ISOSIGN_CORE_SCHEMES_SIUS_SIUS_H_
#define ISOSIGN_CORE_SCHEMES_SIUS_SIUS_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/field/prime.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// Returns the algorithm whose name is "sius-" followed by the prime's name.
// `rounds` is the number of rounds in a proof, and must be a multiple of 8.
std::unique_ptr<Algorithm> MakeSius(uint8_t id, const Prime& prime,
                                    size_t rounds = 128);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIUS_SIUS_H_
