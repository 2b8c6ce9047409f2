// Provides every algorithm in a form that is quick to run, for the tests that
// must reach all of the signers' code.

#ifndef ISOSIGN_TESTS_SUPPORT_SHORT_SCHEMES_H_
#define ISOSIGN_TESTS_SUPPORT_SHORT_SCHEMES_H_

#include <algorithm>
#include <memory>
#include <vector>

#include "core/schemes/isopok/isopok.h"
#include "core/schemes/registry.h"
#include "core/schemes/sidh_sign/sidh_sign.h"
#include "core/schemes/sius/sius.h"
#include "core/schemes/sqisign/sqisign.h"
#include "core/schemes/yoo/yoo.h"
#include "tests/support/backends.h"

namespace isosign::testing {

// The number of rounds in a shortened scheme. Every round runs the same code,
// and with this many a signature misses a kind of challenge about once in a
// hundred.
inline constexpr int kShortRounds = 8;

// The registry's algorithms, with the many-round schemes shortened.
class ShortSchemes {
 public:
  ShortSchemes() {
    owned_.push_back(MakeIsopok(1, kP434, kShortRounds));
    owned_.push_back(MakeIsopok(1, kP751, kShortRounds));
    owned_.push_back(MakeYoo(1, kP751, kShortRounds));
    owned_.push_back(MakeYoo(1, kP751, kShortRounds, YooForm::kCompressed));
    for (const Prime* prime : RealPrimes()) {
      owned_.push_back(prime->c > 0 ? MakeSius(1, *prime, kShortRounds)
                                    : MakeSidhSign(1, *prime, kShortRounds));
    }
    for (const auto& scheme : owned_) isogeny_.push_back(scheme.get());
    // SQIsign runs in full, with its searches and its final check.
    isogeny_.insert(isogeny_.end(),
                    {&SqisignP324(), &SqisignP500(), &SqisignP664()});

    owned_.push_back(MakeHybrid(1, *owned_.front()));
    others_.push_back(owned_.back().get());
    for (const Algorithm* algorithm : Algorithms()) {
      const auto has_its_name = [algorithm](const Algorithm* listed) {
        return listed->info().name == algorithm->info().name;
      };
      if (std::ranges::none_of(isogeny_, has_its_name) &&
          std::ranges::none_of(others_, has_its_name)) {
        others_.push_back(algorithm);
      }
    }
  }

  // Returns the schemes that use OpenSSL only for hashing.
  const std::vector<const Algorithm*>& isogeny() const { return isogeny_; }
  // Returns all the rest of the registry, so that a new algorithm cannot be
  // left out.
  const std::vector<const Algorithm*>& others() const { return others_; }

 private:
  std::vector<std::unique_ptr<Algorithm>> owned_;
  std::vector<const Algorithm*> isogeny_;
  std::vector<const Algorithm*> others_;
};

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SUPPORT_SHORT_SCHEMES_H_
