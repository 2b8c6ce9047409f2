// Serves the methods of a gRPC service as streams of bytes.
//
// The server must see a call before its request has arrived, to count the
// memory that it holds. gRPC's generated code offers that only for methods that
// are declared to stream, so this does what that code does, with gRPC's
// internal classes.
//
// Needed by: gRPC 1.51. Whether later versions need it, or keep these classes,
// is not known.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_RAW_SERVICE_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_RAW_SERVICE_H_

#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/rpc_service_method.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <functional>
#include <list>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace isosign {

// A gRPC service whose methods are added at run time, each as a bidirectional
// stream of bytes. On the wire, that is compatible with a unary method.
class RawService final : public grpc::Service {
 public:
  using Reactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

  // `name` is the service's full name, such as "isosign.v1.KeyService".
  explicit RawService(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }

  // Adds a method. gRPC calls `start` on one of its threads for each new call.
  void Add(const std::string& method,
           std::function<Reactor*(grpc::CallbackServerContext&)> start) {
    using grpc::internal::RpcMethod;
    using Handler =
        grpc::internal::CallbackBidiHandler<grpc::ByteBuffer, grpc::ByteBuffer>;
    const int index = static_cast<int>(paths_.size());
    paths_.push_back(absl::StrCat("/", name_, "/", method));
    AddMethod(new grpc::internal::RpcServiceMethod(
        paths_.back().c_str(), RpcMethod::BIDI_STREAMING, nullptr));
    MarkMethodRawCallback(
        index, new Handler([start = std::move(start)](
                               grpc::CallbackServerContext* context) {
          return start(*context);
        }));
  }

 private:
  const std::string name_;
  std::list<std::string> paths_;  // gRPC keeps pointers to these.
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_RAW_SERVICE_H_
