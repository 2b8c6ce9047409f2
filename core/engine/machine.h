// What the engine needs to know of the machine.

#ifndef ISOSIGN_CORE_ENGINE_MACHINE_H_
#define ISOSIGN_CORE_ENGINE_MACHINE_H_

#include <filesystem>

#include "core/batch/work.h"
#include "core/engine/engine.h"
#include "core/field/backend.h"

namespace isosign::batch {

// The CPUs in the affinity mask, or fewer if this process's cgroup or any above
// it has a quota. `cgroup` is where they are mounted, in version 1 or 2. A
// fraction counts as a whole CPU.
int UsableCpus(const std::filesystem::path& cgroup = "/sys/fs/cgroup");

// The same for the process whose /proc/PID/cgroup is the file `membership`.
int UsableCpusOfMember(const std::filesystem::path& cgroup,
                       const std::filesystem::path& membership);

// The CPU time of `work` with full lanes. The first call for a prime and
// backend measures a product.
Seconds EstimateTime(const Work& work, const Backend& backend);

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_MACHINE_H_
