#include "core/isogeny/strategy.h"

#include <algorithm>
#include <utility>

namespace isosign {

Strategy OptimalStrategy(int steps, double multiply, double evaluate) {
  std::vector<int> split(steps + 1, 0);
  std::vector<int> depth(steps + 1, 1);
  std::vector<double> cost(steps + 1, 0);
  for (int n = 2; n <= steps; ++n) {
    for (int m = 1; m < n; ++m) {
      const double candidate =
          m * multiply + cost[n - m] + (n - m) * evaluate + cost[m];
      if (m == 1 || candidate < cost[n]) {
        cost[n] = candidate;
        split[n] = m;
      }
    }
    depth[n] = std::max(1 + depth[n - split[n]], depth[split[n]]);
  }
  return {std::move(split), depth[steps], cost[steps]};
}

}  // namespace isosign
