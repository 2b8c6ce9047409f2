// Turns gRPC's callbacks into operations that a coroutine can await.
//
// Every RPC is served as a stream of bytes in both directions, unary ones too.
// The wire format is the same, and the server then sees a call before its
// request has come, and can count what it holds until then.

#ifndef ISOSIGN_SERVER_RPC_STREAM_H_
#define ISOSIGN_SERVER_RPC_STREAM_H_

#include <google/protobuf/message.h>
#include <grpcpp/alarm.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/engine/engine.h"
#include "server/async/async.h"
#include "server/net/transport_memory.h"

namespace isosign::server {

using Context = grpc::CallbackServerContext;

// The parts that track the clients of the gRPC port.
struct Transport {
  ConnectionTable& connections;
  TransportMemory& memory;
};

// Resumes a waiting coroutine at the first of several events, and ignores the
// rest.
class Wait {
 public:
  explicit Wait(Callback<Done> done) : done_(std::move(done)) {}

  // Calls `first`, then ends the wait, unless it has already been ended.
  template <class First>
  void End(absl::StatusOr<Done> result, First first) {
    if (ended_.exchange(true)) return;
    first();
    std::exchange(done_, nullptr)(std::move(result));
  }
  void End(absl::StatusOr<Done> result) {
    End(std::move(result), [] {});
  }

 private:
  Callback<Done> done_;
  std::atomic<bool> ended_ = false;
};

// The gRPC side of one call. It deletes itself when gRPC is done with it, which
// is never before End. It has one wait at a time, and must End after one that
// fails.
class Stream
    : public grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer> {
 public:
  Stream(const Transport& transport, Context& context);

  // Ends the call. Only an OK status is sent with the reply that was set.
  void End(const absl::Status& status);

 protected:
  // How long the client may take over one message, and the error after that.
  struct TimeLimit {
    batch::Seconds time;
    absl::Status error;
  };

  // Returns the caller's name, as common/caller_name.h defines it.
  const std::string& caller() const { return caller_; }
  batch::Clock::time_point deadline() const;
  // Returns the start of the first value of the client's metadata `name`, or an
  // empty string if there is none.
  std::string ReadMetadata(const char* name, size_t max_size) const;

  // Waits for the client's next message. The error is OUT_OF_RANGE if it has
  // sent its last, or one that gRPC found too large; a refusal if it holds too
  // much memory; or CANCELLED.
  Async<Done> Read(std::optional<TimeLimit> limit = std::nullopt);
  // Parses that message and frees its bytes. Returns the memory that `message`
  // now takes.
  absl::StatusOr<size_t> Parse(google::protobuf::Message& message);
  Async<Done> Write(const google::protobuf::Message& message,
                    std::optional<TimeLimit> limit = std::nullopt);
  // Stores the call's one reply, unless it is null, for End to send. From now
  // on the call counts as waiting for its client.
  void SetReply(const google::protobuf::Message* reply);
  // Waits until the Wait that `park` is given has been ended, or is refused.
  Async<Done> Idle(std::function<void(std::shared_ptr<Wait>)> park);

  // Starts `body`, and ends the call with their status.
  void Run(Async<Done> body);

 private:
  void StartTimeout(const TimeLimit& limit, bool writing);
  void OnReadDone(bool ok) final;
  void OnWriteDone(bool ok) final;
  void OnDone() final { delete this; }

  Context& context_;
  const std::string peer_;
  const std::string caller_;
  TransportMemory::Account account_;
  grpc::ByteBuffer in_;
  grpc::ByteBuffer out_;
  bool has_reply_ = false;
  std::shared_ptr<Wait> wait_;  // For the read or the write under way.
  std::unique_ptr<grpc::Alarm> alarm_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_STREAM_H_
