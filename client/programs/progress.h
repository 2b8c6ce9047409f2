// Shows one line of progress on standard error, if that is a terminal.

#ifndef ISOSIGN_CLIENT_PROGRAMS_PROGRESS_H_
#define ISOSIGN_CLIENT_PROGRAMS_PROGRESS_H_

#include <chrono>
#include <cstdint>
#include <string>

namespace isosign::programs {

// A progress line, which is erased when the object is destroyed. Use it from
// one thread at a time.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  ~Progress();

  // Updates the line. A `total` of 0 means unknown, and draws no bar.
  void Show(const std::string& activity, uint64_t done = 0, uint64_t total = 0,
            const char* unit = "");

 private:
  bool enabled_;
  std::string activity_;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_PROGRESS_H_
