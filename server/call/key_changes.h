// Declares what the permissions to change a key allow. Each operation writes to
// the audit log first, and returns the key as it is after the change. By then
// no replica uses the key as it was.

#ifndef ISOSIGN_SERVER_CALL_KEY_CHANGES_H_
#define ISOSIGN_SERVER_CALL_KEY_CHANGES_H_

#include <cstdint>
#include <string>
#include <utility>

#include "server/call/permit.h"

namespace isosign::server {

// Creates a key with one name.
template <>
class Authorized<Permission::kCreate> {
 public:
  // Creates the key. An empty `algorithm_name` means the server's default.
  Async<KeyPtr> Create(const std::string& algorithm_name) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

// Adds versions to one key.
template <>
class Authorized<Permission::kRotate> {
 public:
  // Adds a version. Fails with ABORTED unless `expected_version` is the current
  // one or 0.
  Async<KeyPtr> Rotate(uint32_t expected_version) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

// Disables and enables the versions of one key.
template <>
class Authorized<Permission::kDisable> {
 public:
  Async<KeyPtr> Disable(uint32_t version) const;
  Async<KeyPtr> Enable(uint32_t version) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

// Schedules and cancels the destruction of the versions of one key.
template <>
class Authorized<Permission::kDestroy> {
 public:
  Async<KeyPtr> ScheduleDestruction(uint32_t version) const;
  Async<KeyPtr> CancelDestruction(uint32_t version) const;

 private:
  friend class Call;
  explicit Authorized(Permit permit) : permit_(std::move(permit)) {}

  Permit permit_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_KEY_CHANGES_H_
