// This released header has moved to core/engine/job.h.

#ifndef ISOSIGN_COMPAT_CORE_BATCH_JOB_H_
#define ISOSIGN_COMPAT_CORE_BATCH_JOB_H_

#include "core/engine/job.h"

#endif  // ISOSIGN_COMPAT_CORE_BATCH_JOB_H_
