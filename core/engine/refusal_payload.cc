#include "core/engine/refusal_payload.h"

#include <limits>
#include <locale>
#include <sstream>
#include <string>

#include "absl/strings/cord.h"

namespace isosign {
namespace {

// The payload is text: the reason's number, and then any delay in milliseconds.
constexpr char kTypeUrl[] = "isosign/refusal";

}  // namespace

absl::Status WithRefusal(absl::Status status, const RefusalPayload& refusal) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(std::numeric_limits<RefusalPayload::Delay::rep>::max_digits10);
  text << static_cast<int>(refusal.reason);
  if (refusal.retry_after) text << ' ' << refusal.retry_after->count();
  // Clang cannot link to the overload for a std::string in g++'s Abseil.
  status.SetPayload(kTypeUrl, absl::Cord(absl::string_view(text.str())));
  return status;
}

std::optional<RefusalPayload> FindRefusal(const absl::Status& status) {
  const auto payload = status.GetPayload(kTypeUrl);
  if (!payload) return std::nullopt;
  std::istringstream text{std::string(*payload)};
  text.imbue(std::locale::classic());
  int reason = 0;
  text >> reason;
  RefusalPayload refusal{.reason = static_cast<RefusalReason>(reason)};
  if (RefusalPayload::Delay::rep delay = 0; text >> delay) {
    refusal.retry_after.emplace(delay);
  }
  return refusal;
}

}  // namespace isosign
