#include "core/engine/job.h"

#include "absl/strings/str_format.h"
#include "core/engine/admission.h"
#include "core/engine/observed_time.h"

namespace isosign::batch {

bool Job::RefuseIfTooLate(Clock::time_point now) {
  if (started || run_time == nullptr) return false;
  const Seconds needed = run_time->Expected(now);
  const Seconds left = options.deadline - now;
  if (needed <= left) return false;
  stop = Refuse({Refusal::Reason::kDeadline, needed - left},
                absl::StrFormat("the deadline cannot be met: the call would "
                                "take about %.2f s, and had %.2f s when its "
                                "turn came",
                                needed.count(), left.count()));
  return true;
}

}  // namespace isosign::batch
