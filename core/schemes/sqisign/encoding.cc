#include "core/schemes/sqisign/encoding.h"

#include <array>
#include <optional>

#include "absl/strings/str_cat.h"
#include "core/base/shake.h"
#include "core/base/status_macros.h"

namespace isosign::sqisign {
namespace {

std::array<Integer, 4> ByRows(const Matrix& matrix) {
  return {matrix.p.p, matrix.q.p, matrix.p.q, matrix.q.q};
}

Matrix FromRows(const std::array<Integer, 4>& entries) {
  return {.p = {entries[0], entries[2]}, .q = {entries[1], entries[3]}};
}

absl::Status CheckSize(ByteView bytes, size_t size) {
  if (bytes.size() == size) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("it has ", bytes.size(), " bytes, not ", size));
}

// Reads and checks a curve's coefficient. The reader must have enough bytes
// left.
absl::StatusOr<Element> ReadCoefficient(const Prime& prime,
                                        ByteReader& reader) {
  const std::optional<Element> a = ReadElement(prime, reader);
  if (!a) {
    return absl::InvalidArgumentError(
        "a coordinate of its curve is not below p");
  }
  if (IsEqual(*a, {2}) || IsEqual(*a, {prime.p - 2})) {
    return absl::InvalidArgumentError("its curve is singular");
  }
  if (IsEqual(*a, {0})) {
    return absl::InvalidArgumentError("its curve has the coefficient 0");
  }
  return *a;
}

absl::StatusOr<Hint> ReadHint(ByteReader& reader) {
  const Hint hint = Hint::FromByte(reader.Take(1)->front());
  if (hint.h == 0) return absl::InvalidArgumentError("it has a hint of zero");
  return hint;
}

absl::StatusOr<Matrix> ReadMatrix(const Parameters& parameters,
                                  ByteReader& reader) {
  const int bits = parameters.response_torsion();
  const Matrix matrix = DecodeMatrix(*reader.Take(4 * parameters.entry_size()));
  for (const Integer& entry : ByRows(matrix)) {
    if (entry.BitLengthVartime() > bits) {
      return absl::InvalidArgumentError(
          absl::StrCat("an entry of its matrix is not below 2^", bits));
    }
  }
  if (!IsNormal(matrix, bits)) {
    return absl::InvalidArgumentError("its matrix is not in normal form");
  }
  return matrix;
}

}  // namespace

absl::StatusOr<HintedCurve> DecodePublicKey(const Parameters& parameters,
                                            ByteView bytes) {
  ISOSIGN_RETURN_IF_ERROR(CheckSize(bytes, parameters.public_key_size()));
  ByteReader reader(bytes);
  HintedCurve key;
  ISOSIGN_ASSIGN_OR_RETURN(key.a, ReadCoefficient(parameters.prime, reader));
  ISOSIGN_ASSIGN_OR_RETURN(key.hint, ReadHint(reader));
  return key;
}

absl::StatusOr<Signature> DecodeSignature(const Parameters& parameters,
                                          ByteView bytes) {
  ISOSIGN_RETURN_IF_ERROR(CheckSize(bytes, parameters.signature_size()));
  ByteReader reader(bytes);
  Signature signature;
  ISOSIGN_ASSIGN_OR_RETURN(signature.auxiliary.a,
                           ReadCoefficient(parameters.prime, reader));
  ISOSIGN_ASSIGN_OR_RETURN(signature.matrix, ReadMatrix(parameters, reader));
  signature.challenge =
      Integer::FromBytes(*reader.Take(parameters.challenge_size()));
  ISOSIGN_ASSIGN_OR_RETURN(signature.auxiliary.hint, ReadHint(reader));
  ISOSIGN_ASSIGN_OR_RETURN(signature.challenge_hint, ReadHint(reader));
  return signature;
}

Bytes EncodePublicKey(const Parameters& parameters, const HintedCurve& key) {
  Bytes bytes = ToBytes(Encode(parameters.prime, key.a).Expose());
  bytes.push_back(key.hint.ToByte());
  return bytes;
}

Secret EncodeSignature(const Parameters& parameters,
                       const Signature& signature) {
  Secret bytes = Encode(parameters.prime, signature.auxiliary.a);
  bytes.Append(
      EncodeMatrix(signature.matrix, parameters.entry_size()).Expose());
  Secret challenge(parameters.challenge_size());
  signature.challenge.ToBytes(challenge.ExposeMutable());
  bytes.Append(challenge.Expose());
  bytes.Append(std::array{signature.auxiliary.hint.ToByte(),
                          signature.challenge_hint.ToByte()});
  return bytes;
}

Secret EncodeMatrix(const Matrix& matrix, size_t entry_size) {
  Secret out(4 * entry_size);
  for (size_t at = 0; const Integer& entry : ByRows(matrix)) {
    entry.ToBytes(out.ExposeMutable().subspan(at, entry_size));
    at += entry_size;
  }
  return out;
}

Matrix DecodeMatrix(ByteView bytes) {
  const size_t size = bytes.size() / 4;
  std::array<Integer, 4> entries;
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i] = Integer::FromBytes(bytes.subspan(i * size, size));
  }
  return FromRows(entries);
}

uint64_t IsNormal(const Matrix& matrix, int bits) {
  uint64_t undecided = 1;
  uint64_t negative = 0;
  for (const Integer& entry : ByRows(matrix)) {
    // 0 and 2^(bits - 1) are their own negatives, and decide nothing.
    const uint64_t neutral = IsEqual(entry.LowBits(bits - 1), 0);
    negative |= undecided & ~neutral & entry.Bits(bits - 1, 1);
    undecided &= neutral;
  }
  return negative ^ 1;
}

Matrix Normalize(const Matrix& matrix, int bits) {
  // IsNormal reads only the low bits.
  const uint64_t normal = IsNormal(matrix, bits);
  std::array<Integer, 4> entries = ByRows(matrix);
  for (Integer& entry : entries) {
    entry = Select(normal, entry, 0 - entry).LowBits(bits);
  }
  return FromRows(entries);
}

Integer HashToChallenge(const Parameters& parameters, ByteView public_key,
                        const Element& commitment, ByteView message) {
  Bytes challenge(parameters.challenge_size());
  Shake256({AsBytes("SQI"), public_key,
            Encode(parameters.prime, commitment).Expose(), message},
           challenge);
  return Integer::FromBytes(challenge);
}

}  // namespace isosign::sqisign
