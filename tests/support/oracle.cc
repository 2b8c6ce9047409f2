#include "tests/support/oracle.h"

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "gtest/gtest.h"
#include "tests/support/values.h"

namespace isosign {

void PrintTo(const Integer& value, std::ostream* out) {
  *out << testing::Gp(value);
}

void PrintTo(const Element& value, std::ostream* out) {
  *out << testing::Gp(value);
}

namespace testing {

std::string Gp(const Integer& value) {
  Bytes bytes(BytesForBits(value.BitLengthVartime()));
  value.ToBytes(bytes);
  return "0x0" + Hex(Bytes(bytes.rbegin(), bytes.rend()));
}

std::string Gp(const Element& value) {
  return "F(" + Gp(value.re) + "," + Gp(value.im) + ")";
}

std::string Gp(const StoredBasis& basis) {
  return Gp(basis.p) + "," + Gp(basis.q) + "," + Gp(basis.difference);
}

std::vector<Element> AskOracle(const Prime& prime, const std::string& script) {
  const std::string path =
      ::testing::TempDir() + "isosign-oracle-" + std::to_string(getpid());
  std::ofstream(path) << "p = " << Gp(prime.p) << ";\n"
                      << "read(\"" ISOSIGN_ORACLE "\");\n"
                      << "{" << script << "};\nquit(0)\n";
  const std::string command =
      "gp -q -f -D parisizemax=1G -D debugmem=0 -D recover=0 < '" + path + "'";
  // NOLINTNEXTLINE(bugprone-command-processor): the command is our own.
  FILE* pipe = popen(command.c_str(), "r");
  std::vector<Element> results;
  char re[300], im[300];
  while (std::fscanf(pipe, "%299s %299s", re, im) == 2) {
    results.push_back({IntegerFromHex(re), IntegerFromHex(im)});
  }
  EXPECT_EQ(pclose(pipe), 0) << "PARI/GP is missing, or the script failed";
  std::filesystem::remove(path);
  return results;
}

}  // namespace testing
}  // namespace isosign
