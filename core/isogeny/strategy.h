// Optimal strategies (De Feo, Jao and Plût, 2014, section 4.2.2).
//
// A walk needs a point of order ℓ at every step. It can get one by multiplying
// on the current curve, or by carrying a multiple from an earlier curve through
// the isogenies in between. A strategy says which, and changes only the cost.

#ifndef ISOSIGN_CORE_ISOGENY_STRATEGY_H_
#define ISOSIGN_CORE_ISOGENY_STRATEGY_H_

#include <vector>

namespace isosign {

struct Strategy {
  // To walk n > 1 steps with the kernel K, first walk n - split[n] steps with
  // [ℓ^split[n]]K while carrying K, and then the rest.
  std::vector<int> split;
  // The most multiples of the kernel that are held at once.
  int depth;
  double cost;
};

// The cheapest for `steps` steps, given what it costs to multiply a point by ℓ
// and to carry one through an isogeny.
Strategy OptimalStrategy(int steps, double multiply, double evaluate);

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_STRATEGY_H_
