// Searches for the highest rate that stays within the limits.

#ifndef ISOSIGN_LOADTEST_SWEEP_H_
#define ISOSIGN_LOADTEST_SWEEP_H_

#include <optional>

namespace isosign::load {

// Doubles the rate until a level fails, or halves it until one passes, and then
// bisects until the two rates are within 10%.
class RateSearch {
 public:
  // Starts at the rate `first`. After that, no rate outside [lowest, highest]
  // is tried.
  RateSearch(double first, double lowest, double highest)
      : next_(first), lowest_(lowest), highest_(highest) {}

  // Returns the rate to try, or nothing when the search is over.
  std::optional<double> next() const { return next_; }
  // Takes the result at that rate, and chooses the next.
  void Record(bool passed);

 private:
  std::optional<double> Choose() const;

  std::optional<double> next_;
  double lowest_;
  double highest_;
  std::optional<double> highest_passed_;
  std::optional<double> lowest_failed_;
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_SWEEP_H_
