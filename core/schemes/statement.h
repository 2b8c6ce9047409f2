// What a signature is about: a message or its digest, and a context.

#ifndef ISOSIGN_CORE_SCHEMES_STATEMENT_H_
#define ISOSIGN_CORE_SCHEMES_STATEMENT_H_

#include <cstddef>
#include <utility>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/schemes/info.h"

namespace isosign {

inline constexpr size_t kMaxContextSize = 255;
// For an algorithm that signs the message itself.
inline constexpr size_t kMaxMessageSize = 4 << 20;

// A statement has been checked against one algorithm's rules. The errors are
// INVALID_ARGUMENT, and name the rule.
class Statement {
 public:
  static absl::StatusOr<Statement> FromMessage(const AlgorithmInfo& algorithm,
                                               ByteView message,
                                               ByteView context);
  static absl::StatusOr<Statement> FromDigest(const AlgorithmInfo& algorithm,
                                              DigestKind kind, ByteView digest,
                                              ByteView context);

  // The digest, or the message where the algorithm takes no digest.
  ByteView data() const { return data_; }
  ByteView context() const { return context_; }

 private:
  Statement(Bytes data, ByteView context)
      : data_(std::move(data)), context_(ToBytes(context)) {}

  Bytes data_;
  Bytes context_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_STATEMENT_H_
