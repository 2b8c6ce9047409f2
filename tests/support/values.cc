#include "tests/support/values.h"

#include "tests/support/hex.h"

namespace isosign::testing {

Integer IntegerFromHex(const std::string& hex) {
  const Bytes bytes = FromHex(hex.size() % 2 ? "0" + hex : hex);
  return Integer::FromBytes(Bytes(bytes.rbegin(), bytes.rend()));
}

Integer Random::Below(const Integer& bound) {
  while (true) {
    Integer value;
    for (uint64_t& word : value.word) word = engine_();
    value = value.LowBits(bound.BitLengthVartime());
    if (IsLess(value, bound)) return value;
  }
}

std::vector<Integer> Random::ManyBelow(const Integer& bound, size_t count) {
  std::vector<Integer> values(count);
  for (Integer& value : values) value = Below(bound);
  return values;
}

Bytes Random::String(size_t size) {
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = engine_();
  return bytes;
}

std::vector<Integer> AllBelow(const Integer& bound) {
  std::vector<Integer> values(bound.word[0]);
  for (size_t k = 0; k < values.size(); ++k) values[k] = k;
  return values;
}

std::vector<Element> Evaluate(const Fraction& fraction) {
  Mask defined(fraction.numerator.field(), true);
  return ValuesOf(Inverter().Divide(defined, fraction)[0]);
}

std::vector<Element> ValuesOf(const Fp2& column) {
  const SecretVector<Element> values = column.Values();
  return {values.begin(), values.end()};
}

std::vector<bool> BitsOf(const Mask& mask, size_t size) {
  std::vector<bool> bits(size);
  for (size_t i = 0; i < size; ++i) bits[i] = mask[i];
  return bits;
}

}  // namespace isosign::testing
