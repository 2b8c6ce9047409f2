#include "loadtest/histogram.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace isosign::load {
namespace {

constexpr Seconds kFloor{1e-6};
constexpr double kRatio = 1.01;

}  // namespace

void Histogram::Add(Seconds value) {
  const auto bucket = static_cast<size_t>(
      std::log(std::max(value, kFloor) / kFloor) / std::log(kRatio));
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  min_ = count_ == 0 ? value : std::min(min_, value);
  max_ = std::max(max_, value);
  sum_ += value;
  ++count_;
}

Seconds Histogram::Percentile(double percent) const {
  // The margin keeps 99.9% of 1,000, which rounds to a little over 999, at 999.
  const double rank = std::max(1.0, std::ceil(percent * count_ / 100 - 1e-6));
  if (rank >= count_) return max_;
  size_t bucket = 0;
  for (uint64_t seen = buckets_[0]; seen < rank; seen += buckets_[bucket]) {
    ++bucket;
  }
  return std::clamp(kFloor * std::pow(kRatio, bucket + 0.5), min_, max_);
}

}  // namespace isosign::load
