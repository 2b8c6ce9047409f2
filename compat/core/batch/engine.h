// This released header has moved to core/engine/engine.h.

#ifndef ISOSIGN_COMPAT_CORE_BATCH_ENGINE_H_
#define ISOSIGN_COMPAT_CORE_BATCH_ENGINE_H_

#include "core/engine/engine.h"

#endif  // ISOSIGN_COMPAT_CORE_BATCH_ENGINE_H_
