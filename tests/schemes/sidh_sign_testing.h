// What the tests of SIDH-sign share.

#ifndef ISOSIGN_TESTS_SCHEMES_SIDH_SIGN_TESTING_H_
#define ISOSIGN_TESTS_SCHEMES_SIDH_SIGN_TESTING_H_

#include <functional>
#include <memory>
#include <string>

#include "core/schemes/envelope.h"
#include "core/schemes/sidh_sign/sidh_sign.h"
#include "core/schemes/sidh_sign/transcript.h"
#include "tests/schemes/key_testing.h"
#include "tests/support/backends.h"

namespace isosign::sidh_sign {

// A signature under a fixed key, with the means to take it apart.
struct Signed {
  Signed(const Prime& prime, size_t rounds) : prime(prime), rounds(rounds) {}

  // Why the bytes are invalid; empty if they are valid.
  std::string Fault(const Bytes& bytes) { return Fault(statement, bytes); }
  std::string Fault(const Statement& about, const Bytes& bytes) {
    const Verdict verdict =
        Must(engine.Run(key.verifier->Verify(about, bytes)));
    EXPECT_EQ(verdict.valid(), verdict.reason().empty());
    return verdict.reason();
  }

  Side Opened(size_t round) const {
    return SideOf(ByteView(signature).subspan(kSignatureHeaderSize), round);
  }
  size_t Offset(size_t round) const {
    size_t offset = kSignatureHeaderSize + rounds / 8;
    for (size_t i = 0; i < round; ++i) offset += OpeningSize(prime, Opened(i));
    return offset;
  }
  Opening Read(size_t round) const {
    ByteReader reader(ByteView(signature).subspan(Offset(round)));
    Opening opening;
    EXPECT_TRUE(ReadOpening(prime, Opened(round), reader, opening));
    return opening;
  }

  // The signature, with a change to the first round that opens `side`.
  Bytes With(Side side, const std::function<void(Opening&)>& change) const {
    size_t round = 0;
    while (Opened(round) != side) ++round;
    Opening opening = Read(round);
    change(opening);
    Bytes bytes = ToBytes(ByteView(signature).first(Offset(round)));
    AppendOpening(prime, side, opening, bytes);
    Append(bytes, ByteView(signature).subspan(bytes.size()));
    return bytes;
  }

  const Prime& prime;
  const size_t rounds;
  const std::unique_ptr<Algorithm> scheme = MakeSidhSign(7, prime, rounds);
  batch::Engine engine{{.backend = &testing::Fastest(prime)}};
  const TestKey key{engine, *scheme, 1};
  const Statement statement = key.About("message", "context");
  const Bytes signature = key.Sign(statement);
};

}  // namespace isosign::sidh_sign

#endif  // ISOSIGN_TESTS_SCHEMES_SIDH_SIGN_TESTING_H_
