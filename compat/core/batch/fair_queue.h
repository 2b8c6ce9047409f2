// This released header has moved to core/engine/fair_queue.h.

#ifndef ISOSIGN_COMPAT_CORE_BATCH_FAIR_QUEUE_H_
#define ISOSIGN_COMPAT_CORE_BATCH_FAIR_QUEUE_H_

#include "core/engine/fair_queue.h"

#endif  // ISOSIGN_COMPAT_CORE_BATCH_FAIR_QUEUE_H_
