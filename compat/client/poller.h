// This released header has moved to common/grpc_workarounds/poller.h.

#ifndef ISOSIGN_COMPAT_CLIENT_POLLER_H_
#define ISOSIGN_COMPAT_CLIENT_POLLER_H_

#include "common/grpc_workarounds/poller.h"

#endif  // ISOSIGN_COMPAT_CLIENT_POLLER_H_
