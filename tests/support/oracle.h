// Runs PARI/GP as an independent check of the arithmetic.

#ifndef ISOSIGN_TESTS_SUPPORT_ORACLE_H_
#define ISOSIGN_TESTS_SUPPORT_ORACLE_H_

#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "core/curve/basis.h"

namespace isosign {

// These let GoogleTest compare and print values.
inline bool operator==(const Integer& a, const Integer& b) {
  return IsEqual(a, b);
}
inline bool operator==(const Element& a, const Element& b) {
  return IsEqual(a, b);
}
void PrintTo(const Integer& value, std::ostream* out);
void PrintTo(const Element& value, std::ostream* out);
inline void PrintTo(const Prime* prime, std::ostream* out) {
  *out << prime->name;
}

namespace testing {

// These format values as GP writes them. A basis is its three coordinates, with
// commas.
std::string Gp(const Integer& value);
std::string Gp(const Element& value);
std::string Gp(const StoredBasis& basis);
template <class Values>
std::string GpVector(const Values& values) {
  std::string text = "[";
  for (const auto& value : values) {
    text += (text.size() > 1 ? "," : "") + Gp(value);
  }
  return text + "]";
}

// Runs `script` after oracle.gp, and returns what it passed to show() and
// showInteger(). An error in the script fails the test.
std::vector<Element> AskOracle(const Prime& prime, const std::string& script);

}  // namespace testing
}  // namespace isosign

#endif  // ISOSIGN_TESTS_SUPPORT_ORACLE_H_
