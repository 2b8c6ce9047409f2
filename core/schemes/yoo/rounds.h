// One round of Yoo et al.'s proof, as yoo.h draws it: its steps and its two
// responses, in either form.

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

// What a response opens.
enum Side : unsigned { kVerticals = 0, kBottom = 1 };

// The signer fills in all of this, and the verifier what its response gives.
struct Round {
  const Element* secret_kernel = nullptr;  // x(S)
  const CurveWithBasis* public_key = nullptr;
  SearchBudget* budget = nullptr;  // The verifier's.
  Integer r;
  Element bottom_kernel;     // In the plain form: x(ψ(S)).
  Subgroup bottom_subgroup;  // In the compressed form: <ψ(S)>.
  bool has_basis = true;     // Cleared when the search on E1 has failed.
  Element e1;                // The coefficient A.
  Element j2;
  // G of each response, by side.
  std::array<std::array<uint8_t, kHashSize>, 2> hashes;
};

struct RoundSteps {
  RoundSteps(const Prime& prime, YooForm form);

  // The signer's: from S and r to E1, j(E2) and the bottom kernel.
  batch::Step<Round> commit;
  // The verifier's: from a response to E1 and j(E2).
  batch::Step<Round> verticals;
  batch::Step<Round> bottom;
};

class Responses {
 public:
  Responses(const Prime& prime, YooForm form) : prime_(prime), form_(form) {}

  size_t Size(Side side) const;
  Secret Encode(const Round& round, Side side) const;
  // False if the reader runs out or a number is out of range.
  bool Read(ByteReader& reader, Side side, Round& round) const;

 private:
  const Prime& prime_;
  YooForm form_;
};

}  // namespace isosign::yoo

#endif  // ISOSIGN_CORE_SCHEMES_YOO_ROUNDS_H_
