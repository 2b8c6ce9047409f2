// The mathematics of one round of SIDH-sign, in the letters of sidh_sign.h.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_SIGN_ROUNDS_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_SIGN_ROUNDS_H_

#include <span>
#include <string>

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/torsion/search_budget.h"
#include "core/torsion/subgroup.h"

namespace isosign::sidh_sign {

// What a round opens: its bit of the challenge.
enum Side : unsigned { kVerticals = 0, kBottom = 1 };

// The ℓ of the subgroup that opens a side.
constexpr int ResponseEll(Side side) { return side == kBottom ? 2 : 3; }

// What becomes public of a round.
struct Opening {
  Element e2;         // The coefficient A.
  StoredBasis image;  // P3 and Q3, which determine E3.
  Subgroup response;
};

struct SignerRound : Opening {
  const Element* secret_kernel = nullptr;  // x(K_φ)
  Subgroup psi;                            // In (P0, Q0).
  StoredBasis basis;                       // P2 and Q2.
  // The x on E2 of a generator of the kernel of ψ's dual, and of ker φ'.
  Element dual_kernel;
  Element bottom_kernel;
};

struct VerifierRound : Opening {
  const Element* e1 = nullptr;  // The coefficient A.
  SearchBudget* budget = nullptr;
  std::string fault;
};

// One step for each side.
template <class Round>
struct SidedSteps {
  // Sends each round to the step for its bit of `challenge`.
  batch::Stages On(std::span<Round> rounds, ByteView challenge) const {
    batch::Stages stages{{{&verticals, {}}, {&bottom, {}}}};
    for (size_t i = 0; i < rounds.size(); ++i) {
      stages.list[BitAt(challenge, i)].rounds.push_back(&rounds[i]);
    }
    return stages;
  }
  batch::Work mean_work() const {
    return 0.5 * (verticals.work() + bottom.work());
  }

  batch::Step<Round> verticals;
  batch::Step<Round> bottom;
};

struct Steps {
  static const Steps& Of(const Prime& prime);

  // From `secret_kernel` and `psi`, everything but the response.
  batch::Step<SignerRound> commit;
  SidedSteps<SignerRound> respond;
  // The bottom's check leaves its verdict to the challenge: it finds `image`.
  SidedSteps<VerifierRound> check;
};

}  // namespace isosign::sidh_sign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_SIGN_ROUNDS_H_
