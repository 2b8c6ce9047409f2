#include "loadtest/sweep.h"

#include <algorithm>
#include <cmath>

namespace isosign::load {
namespace {

constexpr double kPrecision = 1.1;

}  // namespace

void RateSearch::Record(bool passed) {
  (passed ? highest_passed_ : lowest_failed_) = next_;
  next_ = Choose();
}

std::optional<double> RateSearch::Choose() const {
  if (!lowest_failed_) {
    if (*highest_passed_ >= highest_) return std::nullopt;
    return std::min(2 * *highest_passed_, highest_);
  }
  if (!highest_passed_) {
    if (*lowest_failed_ <= lowest_) return std::nullopt;
    return std::max(*lowest_failed_ / 2, lowest_);
  }
  if (*lowest_failed_ <= kPrecision * *highest_passed_) return std::nullopt;
  return std::sqrt(*highest_passed_ * *lowest_failed_);
}

}  // namespace isosign::load
