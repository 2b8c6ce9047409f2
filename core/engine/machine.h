// Finds how many CPUs the engine can use, and how fast they are.

#ifndef ISOSIGN_CORE_ENGINE_MACHINE_H_
#define ISOSIGN_CORE_ENGINE_MACHINE_H_

#include <filesystem>

#include "core/batch/work.h"
#include "core/engine/engine.h"
#include "core/field/backend.h"

namespace isosign::batch {

// Returns the number of CPUs in the affinity mask, or fewer if this process's
// cgroup or one of its ancestors has a CPU quota. `cgroup` is the mount point
// of the cgroups, in version 1 or 2. A fraction of a CPU is rounded up.
int UsableCpus(const std::filesystem::path& cgroup = "/sys/fs/cgroup");

// Like UsableCpus, but for the process whose /proc/PID/cgroup is the file
// `membership`.
int UsableCpusOfMember(const std::filesystem::path& cgroup,
                       const std::filesystem::path& membership);

// Returns the estimated CPU time of `work` with full lanes. The first call for
// each prime and backend measures the time of a product.
Seconds EstimateTime(const Work& work, const Backend& backend);

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_MACHINE_H_
