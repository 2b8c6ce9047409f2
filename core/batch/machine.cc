#include "core/batch/machine.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "core/base/memo.h"
#include "core/field/field.h"
#include "core/field/timing.h"

namespace isosign::batch {
namespace {

// The time of a product in Fp² for one round, with the lanes full.
double ProductSeconds(const Prime& prime, const Backend& backend) {
  static auto& memo = *new Memo<const Kernels*, double>;
  return memo.Get(backend.kernels(prime), [&] {
    Fp2 x = Fp2::Constant(Field(prime, backend, backend.lanes), 3);
    return TimeKernel([&] { x *= x; }) / backend.lanes;
  });
}

double WordProductSeconds() {
  // A product of Integers keeps the lower half of its words.
  constexpr int kWordProducts = Integer::kWords * (Integer::kWords + 1) / 2;
  static const double seconds = [] {
    Integer x = 3;
    return TimeKernel([&] { x = x * x; }) / kWordProducts;
  }();
  return seconds;
}

}  // namespace

int UsableCpus(const std::filesystem::path& cgroup) {
  cpu_set_t mask;
  const int cpus =
      sched_getaffinity(0, sizeof(mask), &mask) == 0 ? CPU_COUNT(&mask) : 1;

  // No quota is "max" in version 2, and -1 in version 1.
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(cgroup / "cpu.max") >> quota >> period)) {
    std::ifstream(cgroup / "cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream(cgroup / "cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return cpus;
  return static_cast<int>(std::min<double>(cpus, std::ceil(quota / period)));
}

Seconds EstimateTime(const Work& work, const Backend& backend) {
  const Seconds scalar(work.word_products * WordProductSeconds());
  if (work.prime == nullptr) return scalar;
  return scalar + Seconds(work.products * ProductSeconds(*work.prime, backend));
}

}  // namespace isosign::batch
