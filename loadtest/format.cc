#include "loadtest/format.h"

#include <cmath>

#include "absl/strings/str_format.h"

namespace isosign::load {

std::string Count(uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return absl::StrFormat("%s,%03d", Count(count / 1000), count % 1000);
}

std::string Figure(double value) {
  if (value >= 99.95) return Count(std::llround(value));
  return absl::StrFormat("%.3g", value);
}

std::string Time(Seconds time) {
  const double seconds = time.count();
  if (seconds == 0) return "0";
  if (seconds < 0.9995) return Figure(seconds * 1e3) + " ms";
  return Figure(seconds) + " s";
}

}  // namespace isosign::load
