#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "core/schemes/sidh/compressed.h"
#include "core/torsion/subgroup.h"
#include "tests/support/jobs.h"
#include "tests/torsion/torsion_testing.h"

namespace isosign::testing {
namespace {

using ::testing::HasSubstr;

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

// One side, with some secrets and both forms of their public keys.
struct Party {
  Party(const Prime& prime, Side side)
      : plain(prime, side), compressed(plain) {}

  void MakeKeys(batch::Engine& engine) {
    std::vector<Task<Bytes>> long_keys, short_keys;
    for (const Secret& secret : secrets) {
      long_keys.push_back(plain.PublicKey(secret));
      short_keys.push_back(compressed.PublicKey(secret));
    }
    plain_keys = RunAll(engine, std::move(long_keys));
    keys = RunAll(engine, std::move(short_keys));
  }

  void MakeSeededKeys(batch::Engine& engine, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      secrets.push_back(plain.MakeSecret(SeededEntropy(2 * i + plain.ell())));
    }
    MakeKeys(engine);
  }

  void MakeEveryKey(batch::Engine& engine) {
    const int bits = plain.prime().Order(plain.ell()).BitLengthVartime() - 1;
    for (const Integer& k : AllBelow(Integer(1) << bits)) {
      k.ToBytes(secrets.emplace_back(plain.secret_size()).ExposeMutable());
    }
    MakeKeys(engine);
  }

  Sidh plain;
  CompressedSidh compressed;
  std::vector<Secret> secrets;
  std::vector<Bytes> plain_keys, keys;
};

struct Exchange {
  explicit Exchange(const Prime& prime)
      : prime(prime),
        alice(prime, Side::kAlice),
        bob(prime, Side::kBob),
        engine({.backend = &Fastest(prime),
                .workers = 1,
                .max_waiting_jobs = 1 << 15}) {}
  Exchange(const Prime& prime, size_t seeded_pairs) : Exchange(prime) {
    alice.MakeSeededKeys(engine, seeded_pairs);
    bob.MakeSeededKeys(engine, seeded_pairs);
  }

  // Pairs Alice's key i with Bob's key i + offset, for every i.
  void ExpectAgreement(size_t offset, Validation validation) {
    std::vector<Task<Secret>> tasks;
    for (size_t i = 0; i < std::max(alice.keys.size(), bob.keys.size()); ++i) {
      const size_t a = i % alice.keys.size();
      const size_t b = (i + offset) % bob.keys.size();
      tasks.push_back(alice.plain.Agree(alice.secrets[a], bob.plain_keys[b],
                                        Validation::kSkip));
      tasks.push_back(
          alice.compressed.Agree(alice.secrets[a], bob.keys[b], validation));
      tasks.push_back(
          bob.compressed.Agree(bob.secrets[b], alice.keys[a], validation));
    }
    const std::vector<Secret> shared = RunAll(engine, std::move(tasks));
    for (size_t i = 0; i < shared.size(); ++i) {
      ASSERT_EQ(Hex(shared[i].Expose()), Hex(shared[i / 3 * 3].Expose())) << i;
    }
  }

  const Prime& prime;
  Party alice, bob;
  batch::Engine engine;
};

// Honest keys with j in Fp are common here, so validation is left out.
void ExpectEveryKeyAgrees(const Prime& prime, bool every_pair) {
  Exchange x(prime);
  x.alice.MakeEveryKey(x.engine);
  x.bob.MakeEveryKey(x.engine);
  for (size_t offset = 0; offset < (every_pair ? x.bob.keys.size() : 1);
       ++offset) {
    x.ExpectAgreement(offset, Validation::kSkip);
  }
}

TEST(CompressedSidh, EveryPairAgreesOnTheSmallestPrime) {
  ExpectEveryKeyAgrees(kToy9, true);
}

TEST(CompressedSidh, HeavyEveryPairAgreesOnTheNextPrime) {
  ExpectEveryKeyAgrees(kToy16, true);
}

TEST(CompressedSidh, HeavyEveryKeyAgreesOnTheLargerToyPrimes) {
  ExpectEveryKeyAgrees(kToy31, false);
  ExpectEveryKeyAgrees(kToy25, false);
}

class CompressedOnPrime : public ::testing::TestWithParam<const Prime*> {};

INSTANTIATE_TEST_SUITE_P(, CompressedOnPrime,
                         ::testing::Values(&kP434, &kP503, &kP610, &kP751),
                         ::testing::PrintToStringParamName());

TEST_P(CompressedOnPrime, SeededPairsAgree) {
  Exchange(*GetParam(), 4).ExpectAgreement(0, Validation::kValidate);
}

TEST_P(CompressedOnPrime, HeavyAThousandSeededPairsAgree) {
  if (!IsDeep()) GTEST_SKIP() << "ISOSIGN_DEEP is not set";
  Exchange(*GetParam(), 1000).ExpectAgreement(0, Validation::kValidate);
}

// PARI reads the key as docs/specifications/compression.md says. Its points
// must be those of the plain key times one unit, which they are if they give
// the same subgroups at three places.
TEST_P(CompressedOnPrime, HeavyKeysDecompressInPari) {
  Exchange x(*GetParam(), 1);
  for (const Party* party : {&x.alice, &x.bob}) {
    const int ell = 5 - party->plain.ell();
    ByteReader reader(party->keys[0]), plain(party->plain_keys[0]);
    std::string script =
        "l = " + std::to_string(ell) + "; n = " + Gp(x.prime.Order(ell));
    script += "; A = " + Gp(*ReadElement(x.prime, reader));
    script += "; s = " + Gp(ReadSubgroup(x.prime, ell, reader)->index);
    script += "; c = " + Gp(*ReadScalar(x.prime, ell, reader));
    script += "; d = " + Gp(*ReadScalar(x.prime, ell, reader));
    script += "; E = curve(A); K = basis(E, " + Gp(*ReadBasis(x.prime, plain));
    EXPECT_EQ(reader.remaining(), 0);
    EXPECT_EQ(AskOracle(x.prime, kBasisRules + script + R"();
        B = if(l == 2, entangled(A), elligator(A));
        P = if(s < n, combine(E, B, s), combine(E, Vecrev(B), l * (s - n)));
        Q = elladd(E, ellmul(E, B[1], c), ellmul(E, B[2], d));
        show(ellweilpairing(E, P, K[1], n));
        show(ellweilpairing(E, Q, K[2], n));
        show(ellweilpairing(E, elladd(E, P, Q), combine(E, K, 1), n)))"),
              std::vector<Element>(3, {1}));
  }
}

TEST(CompressedSidh, KeysHaveTheDocumentedSizes) {
  std::vector<size_t> sizes;
  for (const char* prime : {"p434", "p503", "p610", "p751"}) {
    const CompressedSidh& alice =
        *Must(CompressedSidh::Find(prime, Side::kAlice));
    sizes.push_back(alice.public_key_size());
    sizes.push_back(alice.peer_public_key_size());
  }
  EXPECT_THAT(sizes,
              ::testing::ElementsAre(194, 192, 222, 222, 271, 271, 332, 329));
  EXPECT_THAT(CompressedSidh::Find("p377", Side::kBob),
              FailsWith(kInvalid, "unknown prime"));
}

TEST(CompressedSidh, KeysAreTheSameOnEveryBackendAndForEver) {
  Exchange x(kP434, 1);
  Bytes both = x.alice.keys[0];
  Append(both, x.bob.keys[0]);
  EXPECT_EQ(Hex(Digest(DigestKind::kSha256, both)),
            "e0e707f92099185f30c6f1557d5a38be8c0eaca72a4b06edc583cb53de482237");
  for (const Backend* backend : BackendsFor(x.prime)) {
    batch::Engine engine({.backend = backend, .workers = 1});
    for (const Party* party : {&x.alice, &x.bob}) {
      std::vector<Task<Bytes>> tasks;
      tasks.reserve(8);
      for (int i = 0; i < 8; ++i) {
        tasks.push_back(party->compressed.PublicKey(party->secrets[0]));
      }
      EXPECT_THAT(RunAll(engine, std::move(tasks)),
                  ::testing::Each(party->keys[0]));
    }
  }
}

Bytes Key(const Prime& prime, int ell, const Element& a, const Integer& index,
          const Coordinates& q) {
  Bytes key = ToBytes(Encode(prime, a).Expose());
  Append(key, EncodeSubgroup(prime, ell, {index}).Expose());
  Append(key, EncodeScalar(prime, ell, q.p).Expose());
  Append(key, EncodeScalar(prime, ell, q.q).Expose());
  return key;
}

// Each key is in flight beside an honest one.
TEST(CompressedSidh, BadKeysAreNamedAndHarmNoNeighbour) {
  Exchange x(kP503, 1);
  for (const int ell : {2, 3}) {
    const Party& us = ell == 2 ? x.alice : x.bob;
    const Bytes& honest = (ell == 2 ? x.bob : x.alice).keys[0];
    ByteReader reader(honest);
    const Element a = *ReadElement(x.prime, reader);
    const Integer n = x.prime.Order(ell);
    const auto key = std::bind_front(Key, std::cref(x.prime), ell);
    const Coordinates q = {0, 1};
    std::vector<std::pair<Bytes, std::string>> cases = {
        {Bytes(), "bytes, not 0"},
        {Bytes(honest.size() + 1), "bytes, not 223"},
        {key(Element{0, x.prime.p}, 0, q), "unreduced"},
        {key(a, SubgroupCount(x.prime, ell), q), "out of range"},
        {key(a, 0, Coordinates{n, 1}), "out of range"},
        {key(a, 0, Coordinates{0, n + 1}), "out of range"},
        {key(a, 0, Coordinates{0, ell}), "dependent"},
        {key(Element{2}, 0, q), "singular"},
        {key(Random().InField(x.prime), 0, q), "ordinary"},
    };
    if (ell == 2) cases.emplace_back(key(a, 0, Coordinates{1, 1}), "above");

    const auto agree = [&](const Bytes& peer, Validation validation) {
      return us.compressed.Agree(us.secrets[0], peer, validation);
    };
    const Secret shared = Must(x.engine.Run(agree(honest, Validation::kSkip)));
    for (const auto& [bad, why] : cases) {
      EXPECT_THAT(Must(x.engine.Run(us.compressed.Validate(bad))).reason(),
                  HasSubstr(why));
      batch::Engine engine(
          {.workers = 1, .batch_size = 2, .batch_wait = batch::Seconds(0.02)});
      Pending hostile(engine, agree(bad, Validation::kSkip));
      Pending neighbour(engine, agree(honest, Validation::kSkip));
      EXPECT_THAT(hostile.Wait().status(), FailsWith(kInvalid, why));
      EXPECT_EQ(Hex(Must(neighbour.Wait()).Expose()), Hex(shared.Expose()));
    }

    // Only validation minds this one.
    const Bytes start = key(Element{6}, 0, q);
    EXPECT_THAT(x.engine.Run(agree(start, Validation::kValidate)).status(),
                FailsWith(kInvalid, "is in Fp"));
    EXPECT_TRUE(x.engine.Run(agree(start, Validation::kSkip)).ok());
  }
}

}  // namespace
}  // namespace isosign::testing
