// This released header has moved to core/engine/round_queue.h.

#ifndef ISOSIGN_COMPAT_CORE_BATCH_ROUND_QUEUE_H_
#define ISOSIGN_COMPAT_CORE_BATCH_ROUND_QUEUE_H_

#include "core/engine/round_queue.h"

namespace isosign::batch {

using Deal = TakenRounds;

}  // namespace isosign::batch

#endif  // ISOSIGN_COMPAT_CORE_BATCH_ROUND_QUEUE_H_
