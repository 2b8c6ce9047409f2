// Defines the parameters of each level of SQIsign. The letters are those of
// docs/specifications/sqisign.md and sqisign-signing.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_PARAMETERS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_PARAMETERS_H_

#include <cstddef>
#include <cstdint>

#include "core/field/theta_primes.h"

namespace isosign::sqisign {

struct Parameters {
  // These return the n of the hinted bases of the 2^n-torsion. Each is two more
  // than the length of the isogeny that it describes.
  constexpr int key_torsion() const { return challenge_bits + 2; }
  constexpr int response_torsion() const { return response_length + 2; }

  // These return sizes in bytes. entry_size is that of one entry of a
  // signature's matrix.
  constexpr size_t challenge_size() const { return challenge_bits / 8; }
  constexpr size_t entry_size() const {
    return BytesForBits(response_torsion());
  }
  constexpr size_t public_key_size() const { return prime.fp2_size() + 1; }
  constexpr size_t secret_key_size() const {
    return public_key_size() + 3 * prime.fp_size() + 4 * challenge_size();
  }
  constexpr size_t signature_size() const {
    return prime.fp2_size() + 4 * entry_size() + challenge_size() + 2;
  }

  const Prime& prime;
  // The algorithm's id in the header of a public key.
  uint8_t id;
  // λ, the length of the challenge in bits.
  int challenge_bits;
  // e, the number of (2,2)-isogenies in the response's chain.
  int response_length;
  // D, the norm of a random ideal, is p·2^(2λ) plus this.
  int random_norm_offset;
  // b, the largest coefficient in the search for an equivalent ideal.
  int box;
  // m, the cofactor in the search for the auxiliary ideal, is
  // 2^cofactor_bits + cofactor_offset.
  int cofactor_bits;
  int cofactor_offset;
};

inline constexpr Parameters kLevel1 = {.prime = kP324,
                                       .id = 16,
                                       .challenge_bits = 128,
                                       .response_length = 196,
                                       .random_norm_offset = 155,
                                       .box = 15,
                                       .cofactor_bits = 146,
                                       .cofactor_offset = 85};
inline constexpr Parameters kLevel3 = {.prime = kP500,
                                       .id = 17,
                                       .challenge_bits = 192,
                                       .response_length = 302,
                                       .random_norm_offset = 1295,
                                       .box = 19,
                                       .cofactor_bits = 220,
                                       .cofactor_offset = 217};
inline constexpr Parameters kLevel5 = {.prime = kP664,
                                       .id = 18,
                                       .challenge_bits = 256,
                                       .response_length = 400,
                                       .random_norm_offset = 81,
                                       .box = 22,
                                       .cofactor_bits = 286,
                                       .cofactor_offset = 43};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_PARAMETERS_H_
