#include "core/engine/machine.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/field/field.h"
#include "core/field/field_context.h"
#include "core/field/timing.h"

namespace isosign::batch {
namespace {

namespace fs = std::filesystem;

// Returns the time of a product in Fp² for one round, with the lanes full.
double ProductSeconds(const Prime& prime, const Backend& backend) {
  const FieldContext& context = FieldContext::Of(backend);
  if (context.given_costs()) return context.given_costs()->product;
  static constexpr TableId<const Kernels*, double> kProductTimes;
  return context.Table(kProductTimes, backend.kernels(prime), [&] {
    Fp2 x = Fp2::Constant(Field(prime, backend, backend.lanes), 3);
    return TimeKernel([&] { x *= x; }) / backend.lanes;
  });
}

// Returns the time of a product of two words within a long multiplication.
double WordProductSeconds(const FieldContext& context) {
  if (context.given_costs()) return context.given_costs()->word_product;
  // A product of Integers keeps only the lower half of its words.
  constexpr int kWordProducts = Integer::kWords * (Integer::kWords + 1) / 2;
  static constexpr TableId<std::monostate, double> kWordProductTime;
  return context.Table(kWordProductTime, {}, [] {
    Integer x = 3;
    return TimeKernel([&] { x = x * x; }) / kWordProducts;
  });
}

// Returns one cgroup's own quota as a number of CPUs, or infinity if it has
// none.
double QuotaOf(const fs::path& group) {
  // An unlimited quota reads as "max" in version 2, and as -1 in version 1.
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period
                                 : std::numeric_limits<double>::infinity();
}

// Returns the smallest quota from the root of a hierarchy down to the cgroup at
// `path`.
double LeastQuota(fs::path group, const fs::path& path) {
  double least = QuotaOf(group);
  for (const fs::path& name : path.relative_path()) {
    least = std::min(least, QuotaOf(group /= name));
  }
  return least;
}

}  // namespace

int UsableCpus(const fs::path& cgroup) {
  return UsableCpusOfMember(cgroup, "/proc/self/cgroup");
}

int UsableCpusOfMember(const fs::path& cgroup, const fs::path& membership) {
  cpu_set_t mask;
  double cpus =
      sched_getaffinity(0, sizeof(mask), &mask) == 0 ? CPU_COUNT(&mask) : 1;
  // A container sees its own cgroup at the root, whatever its path is.
  cpus = std::min({cpus, QuotaOf(cgroup), QuotaOf(cgroup / "cpu")});

  // Each line is "ID:CONTROLLERS:PATH", with no controllers in version 2.
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    if (fields[1].empty()) {
      cpus = std::min(cpus, LeastQuota(cgroup, fields[2]));
    } else if (absl::StrContains("," + fields[1] + ",", ",cpu,")) {
      cpus = std::min(cpus, LeastQuota(cgroup / "cpu", fields[2]));
    }
  }
  return static_cast<int>(std::ceil(cpus));
}

Seconds EstimateTime(const Work& work, const Backend& backend) {
  const Seconds scalar(work.word_products *
                       WordProductSeconds(FieldContext::Of(backend)));
  if (work.prime == nullptr) return scalar;
  return scalar + Seconds(work.products * ProductSeconds(*work.prime, backend));
}

}  // namespace isosign::batch
