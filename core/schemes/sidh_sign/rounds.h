// Defines the rounds and steps of SIDH-sign. The notation is that of the
// diagram in sidh_sign.h, and figures and algorithms are numbered as in the
// paper.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_SIGN_ROUNDS_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_SIGN_ROUNDS_H_

#include <span>
#include <string>

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/torsion/search_budget.h"
#include "core/torsion/subgroup.h"

namespace isosign::sidh_sign {

// The part of the square that a round opens. Its value is the round's bit of
// the challenge.
enum Side : unsigned { kVerticals = 0, kBottom = 1 };

// Returns the prime ℓ such that the subgroup that opens `side` has order ℓ^e.
constexpr int ResponseEll(Side side) { return side == kBottom ? 2 : 3; }

// The values of a round that become public.
struct Opening {
  Element e2;         // The coefficient A of E2.
  StoredBasis image;  // P3 and Q3, which determine E3.
  Subgroup response;  // The kernel that opens the round's side.
};

struct SignerRound : Opening {
  const Element* secret_kernel = nullptr;  // x(K_φ), where K_φ generates ker φ.
  Subgroup psi;                            // ker ψ, in (P0, Q0).
  StoredBasis basis;                       // P2 and Q2.
  // The x-coordinates on E2 of generators of the kernel of ψ's dual, and of
  // ker φ'.
  Element dual_kernel;
  Element bottom_kernel;
};

struct VerifierRound : Opening {
  const Element* e1 = nullptr;  // The coefficient A of E1.
  SearchBudget* budget = nullptr;
  std::string fault;  // The first check that failed, if any.
};

// A pair of steps, one for each side.
template <class Round>
struct SidedSteps {
  // Returns an awaitable that sends each round to the step for its bit of
  // `challenge`.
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

// The steps of the signer and the verifier for one prime.
struct Steps {
  // Returns the steps for `prime`, which are made at first use.
  static const Steps& Of(const Prime& prime);

  // Computes everything except the response, from `secret_kernel` and `psi`.
  batch::Step<SignerRound> commit;
  // Computes the response.
  SidedSteps<SignerRound> respond;
  // Checks a response. For a bottom side it only computes `image`, and the
  // comparison of the challenge then decides whether that is right.
  SidedSteps<VerifierRound> check;
};

}  // namespace isosign::sidh_sign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_SIGN_ROUNDS_H_
