#include "client/programs/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "absl/strings/str_format.h"

namespace isosign::programs {
namespace {

constexpr int kBarWidth = 24;
constexpr std::chrono::milliseconds kRedrawInterval(100);

// Redraws the line with wrapping off, since a wrapped line could not be erased.
void Draw(const std::string& line) {
  absl::FPrintF(stderr, "\r\033[K\033[?7l%s\033[?7h", line);
}

}  // namespace

Progress::Progress() : enabled_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (!activity_.empty()) Draw("");
}

void Progress::Show(const std::string& activity, uint64_t done, uint64_t total,
                    const char* unit) {
  const auto now = std::chrono::steady_clock::now();
  if (!enabled_ || (activity == activity_ && now < next_draw_)) return;
  activity_ = activity;
  next_draw_ = now + kRedrawInterval;
  if (total != 0) {
    done = std::min(done, total);  // A file may grow while it is read.
    Draw(absl::StrFormat("%s [%-*s] %3d%%  %d of %d %s", activity, kBarWidth,
                         std::string(kBarWidth * done / total, '#'),
                         100 * done / total, done, total, unit));
  } else if (done != 0) {
    Draw(absl::StrFormat("%s: %d %s", activity, done, unit));
  } else {
    Draw(activity + "...");
  }
}

}  // namespace isosign::programs
