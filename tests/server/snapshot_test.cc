// A restored snapshot of a machine repeats the state of its generators.

// The simplest way to replace OpenSSL's generator is an old one.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <openssl/rand.h>

#include <cstring>
#include <set>

#include "core/base/random.h"
#include "gtest/gtest.h"
#include "server/keystore/sealing/seal.h"

namespace isosign::server {
namespace {

TEST(Snapshot, EntropyDiffersThoughOpenSslRepeatsItself) {
  const RAND_METHOD stuck = {.bytes = [](unsigned char* out, int size) {
    std::memset(out, 7, size);
    return 1;
  }};
  const RAND_METHOD* usual = RAND_get_rand_method();
  RAND_set_rand_method(&stuck);
  Bytes direct(4);
  RAND_priv_bytes(direct.data(), 4);
  const Secret first = FreshEntropy();
  const Secret second = FreshEntropy();
  RAND_set_rand_method(usual);
  ASSERT_EQ(direct, Bytes(4, 7));
  EXPECT_NE(ToBytes(first.Expose()), ToBytes(second.Expose()));
}

TEST(Snapshot, WithRepeatedEntropyOnlyTheSameSealHasTheSameNonce) {
  const Secret entropy(kEntropySize);
  const Secret key(kSealingKeySize);
  std::set<Bytes> nonces;
  const auto is_new = [&](const char* plain, const Label& label,
                          const Secret& entropy) {
    const Bytes sealed = Seal(key, Secret(AsBytes(plain)), label, entropy);
    EXPECT_EQ(ToString(Open(key, sealed, label).value().Expose()), plain);
    return nonces.insert(ToBytes(ByteView(sealed).subspan(1, 12))).second;
  };
  EXPECT_TRUE(is_new("a", {"k", "1"}, entropy));
  EXPECT_FALSE(is_new("a", {"k", "1"}, entropy));
  EXPECT_TRUE(is_new("b", {"k", "1"}, entropy));
  EXPECT_TRUE(is_new("a", {"k", "2"}, entropy));
  EXPECT_TRUE(is_new("a", {"k1", ""}, entropy));
  EXPECT_TRUE(is_new("a", {"k", "1"}, FreshEntropy()));
}

}  // namespace
}  // namespace isosign::server
