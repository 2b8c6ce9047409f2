#include <functional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/curve/start.h"
#include "core/schemes/sidh/keys.h"
#include "tests/schemes/sidh_sign_testing.h"
#include "tests/support/values.h"

namespace isosign::sidh_sign {
namespace {

using isosign::testing::Portable;
using isosign::testing::Random;
using ::testing::HasSubstr;

// A signer who commits to what it likes in round 0, and tries messages until
// that round gets the challenge that it can answer. So the hash always matches,
// and only the checks of the round stand in its way.
class DishonestSigner : public ::testing::Test {
 protected:
  static constexpr size_t kRounds = 8;

  Task<std::vector<SignerRound>> Open(Side side) const {
    const Element kernel = co_await SidhKeys::Of(prime_, 2).Kernel(
        Integer::FromBytes(s_.key.pair.private_key.Expose()));
    Random random;
    std::vector<SignerRound> rounds(kRounds);
    for (SignerRound& round : rounds) {
      round.secret_kernel = &kernel;
      round.psi = SampleSubgroup(prime_, 3, random.String(kSampleSize));
    }
    const Steps& steps = Steps::Of(prime_);
    co_await steps.commit.Surely(rounds);
    const Bytes challenge(1, side == kBottom ? 0xff : 0);
    const bool opened = co_await steps.respond.On(rounds, challenge);
    EXPECT_TRUE(opened);
    co_return rounds;
  }

  std::string Fault(Side side, const std::function<void(Opening&)>& change) {
    std::vector<SignerRound> by_side[] = {verticals_, bottoms_};
    change(by_side[side][0]);
    for (int attempt = 0; attempt < 64; ++attempt) {
      const Statement statement = s_.key.About(absl::StrCat(attempt));
      const Bytes challenge =
          Challenge(s_.scheme->info(), prime_, s_.key.pair.public_key,
                    statement, by_side[side]);
      if (SideOf(challenge, 0) != side) continue;
      Bytes bytes = ToBytes(ByteView(s_.signature).first(kSignatureHeaderSize));
      Append(bytes, challenge);
      for (size_t i = 0; i < kRounds; ++i) {
        const Side opened = SideOf(challenge, i);
        AppendOpening(prime_, opened, by_side[opened][i], bytes);
      }
      return s_.Fault(statement, bytes);
    }
    return "the challenge does not depend on the message";
  }

  const Prime& prime_ = kP377;
  Signed s_{prime_, kRounds};
  const std::vector<SignerRound> verticals_ =
      Must(s_.engine.Run(Open(kVerticals)));
  const std::vector<SignerRound> bottoms_ = Must(s_.engine.Run(Open(kBottom)));
};

TEST_F(DishonestSigner, PassesWhileItChangesNothing) {
  EXPECT_EQ(Fault(kVerticals, [](Opening&) {}), "");
  EXPECT_EQ(Fault(kBottom, [](Opening&) {}), "");
}

TEST_F(DishonestSigner, CannotUseAnotherPrivateKey) {
  Bytes signature = TestKey(s_.engine, *s_.scheme, 2).Sign(s_.statement);
  std::copy_n(s_.signature.begin(), kSignatureHeaderSize, signature.begin());
  EXPECT_THAT(s_.Fault(signature),
              HasSubstr("does not lead back to the public key's curve"));
}

TEST_F(DishonestSigner, CannotOpenOnlyTheRightSide) {
  EXPECT_THAT(Fault(kVerticals, [&](Opening& o) { o.e2 = verticals_[1].e2; }),
              HasSubstr("does not lead back to the start curve"));
}

// A walk from such points ends in (0 : 0), which would equal every j.
TEST_F(DishonestSigner, CannotCommitToPointsWithoutAKernel) {
  const auto with = [&](const StoredBasis& image) {
    return Fault(kVerticals, [&](Opening& o) { o.image = image; });
  };
  const Field field(prime_, Portable(), 1);
  EXPECT_THAT(with({}), HasSubstr("determine no curve"));
  EXPECT_THAT(with({{1}, {1}, {1}}), HasSubstr("right order"));
  EXPECT_THAT(with(StoredStartBasis(field, 2)), HasSubstr("right order"));
}

TEST_F(DishonestSigner, CannotCommitToOtherImagesThanItsBottomGives) {
  EXPECT_THAT(
      Fault(kBottom, [](Opening& o) { std::swap(o.image.p, o.image.q); }),
      HasSubstr("does not match"));
  EXPECT_THAT(Fault(kBottom, [&](Opening& o) { o.response = {1}; }),
              HasSubstr("does not match"));
}

TEST_F(DishonestSigner, CannotOpenAKernelForWhichTheFormulasFail) {
  EXPECT_THAT(
      Fault(kBottom, [&](Opening& o) { o.response = {prime_.Order(2)}; }),
      HasSubstr("above (0, 0)"));
}

}  // namespace
}  // namespace isosign::sidh_sign
