// This released header has moved to core/engine/machine.h.

#ifndef ISOSIGN_COMPAT_CORE_BATCH_MACHINE_H_
#define ISOSIGN_COMPAT_CORE_BATCH_MACHINE_H_

#include "core/engine/machine.h"

#endif  // ISOSIGN_COMPAT_CORE_BATCH_MACHINE_H_
