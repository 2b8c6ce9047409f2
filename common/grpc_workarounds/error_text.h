// Finds out from gRPC's English error text why a call failed.
//
// A client must know whether a failed call was ever sent, to decide whether it
// is safe to retry. gRPC gives UNAVAILABLE either way, and the cause only as
// text.
//
// Needed by: every version, as far as is known. The texts are those of gRPC
// 1.51. One that a later version rewords is taken for the server's own message,
// so the call counts as possibly executed, which is the safe mistake.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_ERROR_TEXT_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_ERROR_TEXT_H_

#include <string>

namespace isosign {

// The failure that a message from gRPC describes.
enum class GrpcFailure {
  // The message is not one of gRPC's own.
  kNone,
  // The connection broke during the call, which may have taken effect.
  kConnectionLost,
  // In all of the following cases, the call was never sent.
  kNotServing,
  kNameNotResolved,
  kConnectionRefused,
  kTimedOut,
  kHandshakeFailed,
  kClosedByServer,
  kOtherwiseUnreachable,
};

// Classifies the message of a failed call's status.
GrpcFailure ClassifyGrpcError(const std::string& message);

// Returns whether a failure to connect may be false. gRPC 1.51 makes other
// calls between connect and its reading of errno, so it can give up on a good
// connection with one of their errors. Another attempt then succeeds.
bool HasStrayErrno(const std::string& message);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_ERROR_TEXT_H_
