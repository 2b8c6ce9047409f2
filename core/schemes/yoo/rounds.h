// Defines one round of Yoo et al.'s proof: its steps, and the encodings of its
// two responses in either form. The notation is that of the diagram in yoo.h.

#ifndef ISOSIGN_CORE_SCHEMES_YOO_ROUNDS_H_
#define ISOSIGN_CORE_SCHEMES_YOO_ROUNDS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/batch/step.h"
#include "core/schemes/sidh/keys.h"
#include "core/schemes/yoo/yoo.h"
#include "core/torsion/search_budget.h"
#include "core/torsion/subgroup.h"

namespace isosign::yoo {

inline constexpr size_t kHashSize = 32;

// The part of the square that a response opens.
enum Side : unsigned { kVerticals = 0, kBottom = 1 };

// The values of one round. The signer computes both responses. The verifier
// fills in only what follows from the one response that it was sent.
struct Round {
  const Element* secret_kernel = nullptr;  // x(S)
  const CurveWithBasis* public_key = nullptr;
  SearchBudget* budget = nullptr;  // Only the verifier has one.
  Integer r;                       // R = P + [r]Q generates ker ψ.
  Element bottom_kernel;           // In the plain form: x(ψ(S)).
  Subgroup bottom_subgroup;        // In the compressed form: <ψ(S)>.
  bool has_basis = true;           // Cleared if no basis of E1 was found.
  Element e1;                      // The coefficient A of E1.
  Element j2;                      // j(E2)
  // Unruh's hash G of each response, indexed by Side.
  std::array<std::array<uint8_t, kHashSize>, 2> hashes;
};

struct RoundSteps {
  RoundSteps(const Prime& prime, YooForm form);

  // The signer's step, which computes E1, j(E2) and ψ(S) from S and r.
  batch::Step<Round> commit;
  // The verifier's steps, one for each side. Each gets E1 and j(E2) from a
  // response.
  batch::Step<Round> verticals;
  batch::Step<Round> bottom;
};

// Encodes and parses the responses of one form.
class Responses {
 public:
  Responses(const Prime& prime, YooForm form) : prime_(prime), form_(form) {}

  size_t Size(Side side) const;
  Secret Encode(const Round& round, Side side) const;
  // Parses a response into `round`. Returns false if the reader runs out or a
  // number is out of range.
  bool Read(ByteReader& reader, Side side, Round& round) const;

 private:
  const Prime& prime_;
  YooForm form_;
};

}  // namespace isosign::yoo

#endif  // ISOSIGN_CORE_SCHEMES_YOO_ROUNDS_H_
