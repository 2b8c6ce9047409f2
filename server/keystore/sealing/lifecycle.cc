#include "server/keystore/sealing/lifecycle.h"

namespace isosign::server {

absl::StatusOr<VersionState> NextState(const Key& key,
                                       const KeyVersion& version, Change change,
                                       absl::Time horizon) {
  using enum VersionState;
  const VersionState state = version.state;
  const bool is_being_destroyed =
      state == kDestroyScheduled || state == kDestroyed;
  const bool due = state == kDestroyed ||
                   (is_being_destroyed && horizon >= version.destroy_time);
  switch (change) {
    case Change::kDisabled:
    case Change::kEnabled:
      if (is_being_destroyed)
        return key.WrongState(version, due ? "" : "; cancel that first");
      return change == Change::kEnabled ? kEnabled : kDisabled;
    case Change::kDestroyScheduled:
      return is_being_destroyed ? state : kDestroyScheduled;
    case Change::kDestroyCancelled:
      if (state == kEnabled) {
        return key.WrongState(version, ", and not scheduled for destruction");
      }
      if (due) return key.WrongState(version, "; it is too late to cancel");
      return kDisabled;
    case Change::kDestroyed:
      return due ? kDestroyed : state;
    default:
      return absl::InternalError("that is no change of state");
  }
}

}  // namespace isosign::server
