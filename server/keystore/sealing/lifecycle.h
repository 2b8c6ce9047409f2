// Defines the changes that a key can go through, and the state that each leads
// to.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_LIFECYCLE_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_LIFECYCLE_H_

#include "server/keystore/sealing/key.h"

namespace isosign::server {

// The kinds of change. Each has a metric label below.
enum class Change {
  // These five change the state of a version.
  kDisabled,
  kEnabled,
  kDestroyScheduled,
  kDestroyCancelled,
  kDestroyed,

  kCreated,
  kRotated,
  kRestored,
  kMasterKeyChanged,
};
inline constexpr const char* kChangeLabels[] = {
    "disabled",          "enabled",   "destroy_scheduled",
    "destroy_cancelled", "destroyed", "created",
    "rotated",           "restored",  "master_key_changed"};

// Returns the state of `version` after `change`, which must be one of the first
// five. Repeating a change leaves the state as it is. Fails with
// FAILED_PRECONDITION if the change is not allowed. `horizon` comes from
// DestructionClock.
absl::StatusOr<VersionState> NextState(const Key& key,
                                       const KeyVersion& version, Change change,
                                       absl::Time horizon);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_LIFECYCLE_H_
