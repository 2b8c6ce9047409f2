#include "core/schemes/sqisign/secret_key.h"

#include "core/base/declassify.h"
#include "core/integer/odd_modulus.h"
#include "core/integer/words.h"
#include "core/schemes/sqisign/encoding.h"

namespace isosign::sqisign {

using integer::Int;
using integer::words::IsBelow;

Secret EncodeSecretKey(const Parameters& parameters, ByteView public_key,
                       const SecretKey& key) {
  Secret out(public_key);
  const auto& [norm, rho] = key.ideal;
  for (const Int& number : {norm, rho.re >> 1, rho.im >> 1}) {
    Secret bytes(parameters.prime.fp_size());
    number.ToInteger().ToBytes(bytes.ExposeMutable());
    out.Append(bytes.Expose());
  }
  out.Append(EncodeMatrix(key.matrix, parameters.challenge_size()).Expose());
  return out;
}

std::optional<SecretKey> DecodeSecretKey(const Setting& setting,
                                         ByteView public_key,
                                         const Secret& bytes) {
  const Parameters& parameters = setting.parameters;
  if (bytes.size() != parameters.secret_key_size()) return std::nullopt;
  ByteReader reader(bytes.Expose());
  const auto read = [&](size_t size) {
    return Int::FromBytes(*reader.Take(size));
  };
  uint64_t sound = IsEqual(read(public_key.size()), Int::FromBytes(public_key));

  const Int norm = read(parameters.prime.fp_size());
  const Int x = read(parameters.prime.fp_size());
  const Int y = read(parameters.prime.fp_size());
  const int bits = PrimeNormBits(setting);
  const int least_bits = quaternion::LeastNormBits(setting.algebra);
  sound &= IsOdd(norm) & IsBelow(BitLength(norm), bits + 1) &
           IsBelow(least_bits - 1, BitLength(norm));
  sound &= IsLess(x, norm) & IsLess(y, norm);
  const integer::Gaussian rho = {x << 1, (y << 1) + 1};
  // A norm that is even or 1 cannot be a modulus, so use 3 in its place. Such a
  // key is refused anyway.
  const integer::Divisor modulus(
      Select(IsOdd(norm) & IsLess(1, norm), norm, 3));
  // The widths in Sign assume a prime norm. A single Fermat test takes a fixed
  // time, unlike a search.
  sound &=
      IsEqual(integer::OddModulus(modulus).Power(2, modulus.value() - 1), 1);
  sound &= IsZero(modulus.Remainder(setting.algebra.Norm({rho, {1, 0}})));

  const Matrix matrix = DecodeMatrix(*reader.Take(reader.remaining()));
  const Integer determinant = matrix.p.p * matrix.q.q - matrix.p.q * matrix.q.p;
  sound &= IsNormal(matrix, parameters.challenge_bits) & determinant.Bits(0, 1);

  // The result is safe to reveal, because every key that KeyGen makes passes.
  if (Declassified(sound) == 0) return std::nullopt;
  return SecretKey{{norm.Narrow(bits), rho.Narrow(bits + 1)}, matrix};
}

}  // namespace isosign::sqisign
