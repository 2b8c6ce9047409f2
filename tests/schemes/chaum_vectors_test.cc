// The CFRG's vectors for RFC 9380 and RFC 9497.

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

#include "core/schemes/chaum/hash_to_curve.h"
#include "gtest/gtest.h"
#include "tests/schemes/key_testing.h"

namespace isosign::p256 {
namespace {

using nlohmann::json;

class CfrgVectorsTest : public testing::Test {
 protected:
  void SetUp() override {
    if (folder_ == nullptr) GTEST_SKIP() << "ISOSIGN_VECTORS is not set";
  }
  json Read(const char* name) const {
    return json::parse(std::ifstream(std::string(folder_) + "/cfrg/" + name));
  }

 private:
  const char* folder_ = std::getenv("ISOSIGN_VECTORS");
};

Bytes Text(const json& value) { return ToBytes(value.get<std::string>()); }

TEST_F(CfrgVectorsTest, ExpandMessage) {
  const json file = Read("rfc9380-expand-sha256.json");
  ASSERT_FALSE(file.at("tests").empty());
  for (const json& test : file.at("tests")) {
    const Bytes expected = FromHex(test.at("uniform_bytes"));
    EXPECT_EQ(ExpandMessage(Text(test.at("msg")), Text(file.at("DST")),
                            expected.size()),
              expected);
  }
}

TEST_F(CfrgVectorsTest, HashToCurve) {
  const json file = Read("rfc9380-p256.json");
  ASSERT_FALSE(file.at("vectors").empty());
  for (const json& test : file.at("vectors")) {
    const std::string x = test.at("P").at("x");
    const std::string y = test.at("P").at("y");
    const Point point =
        HashToCurveVartime(Text(test.at("msg")), Text(file.at("dst")));
    EXPECT_EQ(Hex(point.EncodeUncompressed()),
              "04" + x.substr(2) + y.substr(2));
  }
}

// The OPRF's unblinded value is x·H(input): a signature under another tag.
Bytes OprfOutput(const Scalar& x, const Bytes& input, ByteView tag) {
  Bytes hashed;
  for (const Bytes& field :
       {input, (x * HashToCurveVartime(input, tag)).Encode()}) {
    hashed.push_back(field.size() >> 8);
    hashed.push_back(field.size() & 0xff);
    Append(hashed, field);
  }
  Append(hashed, AsBytes("Finalize"));
  return Digest(DigestKind::kSha256, hashed);
}

TEST_F(CfrgVectorsTest, SigningMap) {
  int checked = 0;
  for (const json& suite : Read("rfc9497.json")) {
    // Mode 2 tweaks the key with a public input.
    if (suite.at("identifier") != "P256-SHA256" || suite.at("mode") == 2) {
      continue;
    }
    const Scalar x = *Scalar::Decode(FromHex(suite.at("skSm")));
    for (const json& test : suite.at("vectors")) {
      if (test.at("Batch") != 1) continue;
      EXPECT_EQ(OprfOutput(x, FromHex(test.at("Input")),
                           FromHex(suite.at("groupDST"))),
                FromHex(test.at("Output")));
      ++checked;
    }
  }
  EXPECT_EQ(checked, 4);
}

}  // namespace
}  // namespace isosign::p256
