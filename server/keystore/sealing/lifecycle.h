// The changes that keys go through, and which state each leads to from which.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_LIFECYCLE_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_LIFECYCLE_H_

#include "server/keystore/sealing/key.h"

namespace isosign::server {

// Each is a metric's label.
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

// The state of `version` after `change`, which is one of the five. Each can be
// repeated, and then leaves the state as it is. FAILED_PRECONDITION if it
// cannot be made. `horizon` is that of DestructionClock.
absl::StatusOr<VersionState> NextState(const Key& key,
                                       const KeyVersion& version, Change change,
                                       absl::Time horizon);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_LIFECYCLE_H_
