// One line of progress on standard error, if that is a terminal.

#ifndef ISOSIGN_CLIENT_PROGRAMS_PROGRESS_H_
#define ISOSIGN_CLIENT_PROGRAMS_PROGRESS_H_

#include <chrono>
#include <cstdint>
#include <string>

namespace isosign::programs {

// For one thread at a time. Destroying it erases the line.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  ~Progress();

  // A `total` of 0 is unknown, and draws no bar.
  void Show(const std::string& activity, uint64_t done = 0, uint64_t total = 0,
            const char* unit = "");

 private:
  bool enabled_;
  std::string activity_;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_PROGRESS_H_
