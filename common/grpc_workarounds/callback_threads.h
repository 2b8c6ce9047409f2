// Keeps one of the threads behind gRPC's callbacks awake.
//
// Each of those threads sleeps for 100 ms whenever it has had nothing to do for
// a second, and a call that arrives then must wait for it. A call from the
// server to itself prevents that.
//
// Needed by: gRPC 1.51. Whether later versions need it is not known.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_CALLBACK_THREADS_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_CALLBACK_THREADS_H_

#include <grpcpp/client_context.h>
#include <grpcpp/server.h>

#include "grpc/health/v1/health.grpc.pb.h"

namespace isosign {

// Makes in-process health checks on a server, which must outlive it.
class CallbackThreadWaker {
 public:
  explicit CallbackThreadWaker(grpc::Server& server)
      : self_(server.InProcessChannel({})) {}

  // Makes one call, and waits for it. Call this several times a second.
  void Wake() {
    grpc::ClientContext context;
    grpc::health::v1::HealthCheckResponse ignored;
    self_.Check(&context, {}, &ignored);
  }

 private:
  grpc::health::v1::Health::Stub self_;
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_CALLBACK_THREADS_H_
