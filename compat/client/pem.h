// This released header has moved to core/formats/pem.h.

#ifndef ISOSIGN_COMPAT_CLIENT_PEM_H_
#define ISOSIGN_COMPAT_CLIENT_PEM_H_

#include "core/formats/pem.h"

#endif  // ISOSIGN_COMPAT_CLIENT_PEM_H_
