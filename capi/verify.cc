// Implements the C interface's functions that verify signatures.

#include "isosign/verify.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "capi/boundary.h"
#include "capi/keys.h"
#include "core/base/status_macros.h"

namespace isosign::capi {
namespace {

// A long list is verified in parts of this size, so that a fork waits for only
// one part. It is as many as the library has under way at once.
constexpr size_t kPartSize = 64;

isosign_result ToResult(const absl::StatusOr<api::Verdict>& verdict) {
  if (!verdict.ok()) return {ISOSIGN_ERROR, 0, MakeReason(verdict.status())};
  if (verdict->valid) return {ISOSIGN_VALID, verdict->key_version, {}};
  const isosign_cause cause = verdict->unknown_key
                                  ? ISOSIGN_CAUSE_UNKNOWN_KEY
                                  : ISOSIGN_CAUSE_WRONG_SIGNATURE;
  return {ISOSIGN_INVALID, verdict->key_version,
          MakeReason(cause, verdict->reason)};
}

absl::StatusOr<api::SignedMessage> ToSignedMessage(
    const isosign_public_key* key, const isosign_signed_message* item) {
  ISOSIGN_RETURN_IF_ERROR(CheckNotNull(key, "key"));
  ISOSIGN_ASSIGN_OR_RETURN(const SignedBytes bytes, ToSignedBytes(item));
  return api::SignedMessage{key->key, bytes.message, bytes.signature};
}

// Verifies the items at the positions from `begin` up to `end`. An item with a
// bad argument fails alone.
absl::Status VerifyPart(const isosign_public_key* const* keys,
                        const isosign_signed_message* items, size_t begin,
                        size_t end, isosign_result* results) {
  ISOSIGN_RETURN_IF_ERROR(
      CheckNotNull(static_cast<const void*>(keys), "list of keys"));
  ISOSIGN_RETURN_IF_ERROR(CheckNotNull(items, "item"));
  std::vector<api::SignedMessage> accepted;
  std::vector<size_t> positions;
  for (size_t i = begin; i < end; ++i) {
    auto item = ToSignedMessage(keys[i], &items[i]);
    if (item.ok()) {
      accepted.push_back(*std::move(item));
      positions.push_back(i);
    } else {
      results[i] = ToResult(item.status());
    }
  }
  const auto verdicts = api::VerifyMany(accepted);
  for (size_t i = 0; i < verdicts.size(); ++i) {
    results[positions[i]] = ToResult(verdicts[i]);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace isosign::capi

namespace capi = isosign::capi;

isosign_result isosign_verify(const isosign_public_key* key,
                              const isosign_signed_message* item) {
  isosign_result result = {};
  isosign_verify_many(&key, item, 1, &result);
  return result;
}

void isosign_verify_many(const isosign_public_key* const* keys,
                         const isosign_signed_message* items, size_t count,
                         isosign_result* results) {
  if (results == nullptr) return;
  for (size_t begin = 0; begin < count; begin += capi::kPartSize) {
    const size_t end = std::min(count, begin + capi::kPartSize);
    isosign_result failure = {.verdict = ISOSIGN_ERROR};
    if (!capi::RunGuarded(&failure.reason, [&] {
          return capi::VerifyPart(keys, items, begin, end, results);
        })) {
      std::fill(results + begin, results + end, failure);
    }
  }
}
