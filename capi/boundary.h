// What every function of the C interface does at its boundary: it checks
// pointers, keeps a fork from interrupting it, and turns a status or an
// exception into an isosign_reason.

#ifndef ISOSIGN_CAPI_BOUNDARY_H_
#define ISOSIGN_CAPI_BOUNDARY_H_

#include <cstring>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "isosign/isosign.h"
#include "isosign/message.h"

namespace isosign::capi {

// Runs `body`, and returns whether it succeeded. It fills `reason` either way,
// unless that is null. FAILED_PRECONDITION becomes `precondition_cause`.
//
// A fork waits until no thread is inside this function. So the child never
// inherits a held lock or a half-made table, of ours or of OpenSSL's.
bool RunGuarded(
    isosign_reason* reason, absl::FunctionRef<absl::Status()> body,
    isosign_cause precondition_cause = ISOSIGN_CAUSE_WRONG_CALL) noexcept;

// Makes a reason. It cuts text that is too long, and replaces any byte that is
// not printable ASCII.
isosign_reason MakeReason(isosign_cause cause, std::string_view text);

// Makes the reason for a status that is not OK.
isosign_reason MakeReason(
    const absl::Status& status,
    isosign_cause precondition_cause = ISOSIGN_CAUSE_WRONG_CALL);

// Returns INVALID_ARGUMENT if the argument called `name` is null.
absl::Status CheckNotNull(const void* pointer, const char* name);

// Returns a view of the argument called `name`, after checking its pointer.
absl::StatusOr<std::string_view> ToView(isosign_bytes bytes, const char* name);

// Returns the number in an enum that a C caller filled. C allows any number
// there, whereas reading it as a C++ enum would not.
template <class Enum>
int RawValue(const Enum& value) {
  static_assert(sizeof(Enum) == sizeof(int));
  int number = 0;
  std::memcpy(&number, &value, sizeof(number));
  return number;
}

inline isosign_bytes ToCBytes(const std::string& bytes) {
  return {bytes.data(), bytes.size()};
}

// An isosign_signed_message in the types of the C++ library. It points to the
// caller's bytes.
struct SignedBytes {
  api::Message message;
  std::string_view signature;
};

absl::StatusOr<SignedBytes> ToSignedBytes(const isosign_signed_message* item);

}  // namespace isosign::capi

#endif  // ISOSIGN_CAPI_BOUNDARY_H_
