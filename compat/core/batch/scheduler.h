// This released header has moved to core/engine/scheduler.h.

#ifndef ISOSIGN_COMPAT_CORE_BATCH_SCHEDULER_H_
#define ISOSIGN_COMPAT_CORE_BATCH_SCHEDULER_H_

#include "core/batch/round_queue.h"
#include "core/engine/scheduler.h"

#endif  // ISOSIGN_COMPAT_CORE_BATCH_SCHEDULER_H_
