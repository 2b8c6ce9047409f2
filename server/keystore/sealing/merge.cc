#include "server/keystore/sealing/merge.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"

namespace isosign::server {
namespace {

using enum VersionState;

// The states are numbered from the least strict to the most.
constexpr VersionState kStates[] = {kEnabled, kDisabled, kDestroyScheduled,
                                    kDestroyed};

// Returns the state that the seal of a damaged row authenticates, if only its
// other columns are damaged.
std::optional<VersionState> SealedState(const MergeInputs& in,
                                        const StoredVersion& saved,
                                        const StoredVersion& row) {
  StoredVersion trial = saved;
  trial.sealed_private_key = row.sealed_private_key;
  for (const VersionState state : kStates) {
    trial.state = state;
    trial.destroy_time =
        state >= kDestroyScheduled ? row.destroy_time : absl::UnixEpoch();
    if (in.held_keys.OpenVersion(in.saved, trial)) return state;
  }
  return std::nullopt;
}

// Returns the state that a version had before its row was damaged or lost, if
// that can be determined. `row` is null if it is lost.
std::optional<VersionState> LastState(const MergeInputs& in,
                                      const StoredVersion& saved,
                                      const StoredVersion* row) {
  if (row == nullptr) {
    const bool is_new = saved.number > in.held.current_version &&
                        (in.held.versions.empty() ||
                         saved.number > in.held.versions.back().number);
    if (is_new || !in.store_has_changed) return kEnabled;
    return std::nullopt;
  }
  if (const auto sealed = SealedState(in, saved, *row)) return sealed;
  // Without the seal, a state is believed only if the rest of the row agrees.
  const bool has_destroy_time = row->destroy_time != absl::UnixEpoch();
  const bool is_consistent =
      std::ranges::count(kStates, row->state) != 0 &&
      has_destroy_time == (row->state >= kDestroyScheduled) &&
      (row->state == kDestroyed || !StoreKeys::LooksErased(*row));
  if (is_consistent) return row->state;
  return std::nullopt;
}

// Writes a version that the store lacks, or has only damaged.
void RestoreVersion(const MergeInputs& in, const StoredVersion& saved,
                    const StoredVersion* row, Merge& merge) {
  const std::optional<VersionState> last = LastState(in, saved, row);
  StoredVersion version = saved;
  version.state = std::max(saved.state, last.value_or(kDisabled));
  if (version.state == kDestroyScheduled) {
    // Its time may have passed, though the destruction was called off.
    version.destroy_time = in.destroy_time;
  } else if (version.state == kDestroyed && saved.state != kDestroyed) {
    version.destroy_time = row->destroy_time;
  }
  if (version.state != saved.state) {
    merge.warnings.push_back(absl::StrCat(
        "version ", saved.number, " is restored as ", StateInWords(version),
        last ? ", as it was in the store"
             : ", since the store no longer tells its state; enable it if it "
               "should be in use"));
  }
  Secret private_key;
  if (version.state != kDestroyed)
    private_key = in.saved_keys.OpenVersion(in.saved, saved).value();
  const bool is_restored = version.state != kDestroyed;
  merge.rows.push_back(
      {std::move(version), std::move(private_key), is_restored});
}

// Handles a version that is intact in the store. It may have been enabled since
// the backup, so its state stands. The exception is a version that the backup
// shows as destroyed, since a destruction is never undone.
void CompareStates(const MergeInputs& in, const StoredVersion& saved,
                   const StoredVersion& row, Merge& merge) {
  if (saved.state <= row.state) return;
  const bool disables = saved.state == kDestroyed && row.state == kEnabled;
  merge.warnings.push_back(
      absl::StrCat("version ", saved.number, " is ", StateInWords(saved),
                   " in the backup, but ",
                   disables ? "was enabled in the store, and is now disabled"
                            : "stays " + StateInWords(row) + " in the store"));
  if (!disables) return;
  StoredVersion version = row;
  version.state = kDisabled;
  merge.rows.push_back(
      {std::move(version), in.held_keys.OpenVersion(in.saved, row).value()});
}

}  // namespace

Merge PlanMerge(const MergeInputs& inputs) {
  const StoredKeyWithVersions& saved = inputs.saved;
  const StoredKeyWithVersions& held = inputs.held;

  // A row is sound if it opens under either idea of the key's algorithm, as the
  // damage may be in the key's own row.
  std::map<uint32_t, const StoredVersion*> rows;
  std::set<uint32_t> sound;
  uint32_t last = std::max(saved.current_version, held.current_version);
  for (const StoredVersion& row : held.versions) {
    rows[row.number] = &row;
    last = std::max(last, row.number);
    const bool alike = inputs.held_keys.OpenVersion(saved, row).has_value();
    if (!alike && !inputs.held_keys.OpenVersion(held, row)) continue;
    if (!alike ||
        (row.number <= saved.current_version &&
         row.public_key != saved.versions[row.number - 1].public_key)) {
      return {.refusal =
                  absl::StrCat("the store has a different key as version ",
                               row.number, " of this name")};
    }
    sound.insert(row.number);
  }
  // To forget a lost version would hand its number to another key pair.
  for (uint32_t number = last; number > saved.current_version; --number) {
    if (!sound.contains(number)) {
      return {.refusal = absl::StrCat(
                  "version ", number,
                  " is damaged in the store, and is not in the backup")};
    }
  }

  Merge merge;
  for (const StoredVersion& version : saved.versions) {
    if (sound.contains(version.number)) {
      CompareStates(inputs, version, *rows[version.number], merge);
    } else {
      RestoreVersion(inputs, version, rows[version.number], merge);
    }
  }
  if (!merge.rows.empty() || FindDamage(held, inputs.held_keys)) {
    merge.key = {saved.name, saved.algorithm, last, saved.created};
  }
  return merge;
}

}  // namespace isosign::server
