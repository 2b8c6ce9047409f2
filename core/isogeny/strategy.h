// Computes optimal strategies for walks (De Feo, Jao and Plût, 2014, section
// 4.2.2).
//
// A walk needs a point of order ℓ for every small isogeny. It can get one by
// multiplying on the current curve, or by carrying a multiple from an earlier
// curve through the isogenies in between. A strategy says which, and changes
// only the cost.

#ifndef ISOSIGN_CORE_ISOGENY_STRATEGY_H_
#define ISOSIGN_CORE_ISOGENY_STRATEGY_H_

#include <vector>

namespace isosign {

struct Strategy {
  // Says where to split a walk. To take n > 1 small isogenies with the kernel
  // point K, first take n - split[n] of them with [ℓ^split[n]]K while carrying
  // K, and then take the rest.
  std::vector<int> split;
  // The most multiples of the kernel point that are held at once.
  int depth;
  // The total cost of the strategy's multiplications and images.
  double cost;
};

// Returns the cheapest strategy for a walk of `steps` small isogenies, given
// what it costs to multiply a point by ℓ and to carry one through an isogeny.
Strategy OptimalStrategy(int steps, double multiply, double evaluate);

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_STRATEGY_H_
