// Shuts a server down without waiting for clients that are merely idle.
//
// Server::Shutdown spends its whole grace period on health watchers, and on
// idle clients that do not read their sockets. The C++ API cannot cancel them,
// and the C function that can may be used only once the shutdown has begun.
//
// Needed by: gRPC 1.51. Whether later versions need it is not known.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_SHUTDOWN_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_SHUTDOWN_H_

#include <grpc/grpc.h>
#include <grpcpp/server.h>

#include <chrono>
#include <functional>
#include <future>

namespace isosign {

// Lets calls run until `deadline`, but cancels what remains as soon as
// `has_real_calls` returns false. Returns when every call has ended.
inline void ShutDownPromptly(grpc::Server& server,
                             std::chrono::system_clock::time_point deadline,
                             const std::function<bool()>& has_real_calls) {
  // This gives the shutdown time to begin, and calls in transit time to arrive.
  constexpr std::chrono::milliseconds kLinger{500};
  const std::future<void> stopped =
      std::async(std::launch::async, [&] { server.Shutdown(deadline); });
  while (stopped.wait_for(kLinger) == std::future_status::timeout) {
    if (!has_real_calls()) grpc_server_cancel_all_calls(server.c_server());
  }
}

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_SHUTDOWN_H_
