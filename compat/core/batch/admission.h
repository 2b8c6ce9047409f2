// This released header has moved to core/engine/admission.h.

#ifndef ISOSIGN_COMPAT_CORE_BATCH_ADMISSION_H_
#define ISOSIGN_COMPAT_CORE_BATCH_ADMISSION_H_

#include "core/engine/admission.h"

#endif  // ISOSIGN_COMPAT_CORE_BATCH_ADMISSION_H_
