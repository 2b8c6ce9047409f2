// The bridge from gRPC's callbacks to the handlers. A reactor deletes itself
// when gRPC is done with it, which is never before its handler has ended.

#ifndef ISOSIGN_SERVER_RPC_REACTORS_H_
#define ISOSIGN_SERVER_RPC_REACTORS_H_

#include <google/protobuf/message.h>
#include <grpcpp/alarm.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/rpc/handlers.h"
#include "server/rpc/messages.h"

namespace isosign::server {

// The URI or else the DNS name in the caller's certificate, or else its
// address.
std::string CallerOf(const grpc::CallbackServerContext& context);
batch::Clock::time_point DeadlineOf(const grpc::CallbackServerContext& context);
// The one place where a status becomes gRPC's, with a refusal's retry hint.
grpc::Status ToGrpc(const absl::Status& status,
                    grpc::CallbackServerContext& context);

// Requests come as bytes, so that ParseBounded sees them before protobuf does.
absl::StatusOr<size_t> Parse(const grpc::ByteBuffer& bytes,
                             google::protobuf::Message& message);
grpc::ByteBuffer Serialize(const google::protobuf::Message& message);

using ByteStreamReactor =
    grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

template <class Base>
class Reactor : public Base {
 public:
  Reactor(const Resources& resources, const Method& method,
          grpc::CallbackServerContext& context)
      : context_(context),
        call_(resources, method, CallerOf(context), DeadlineOf(context)) {}

  void OnCancel() final { call_.Cancel(); }
  void OnDone() final { delete this; }

 protected:
  void Serve(Async<Done> handler) {
    call_.Serve(std::move(handler))
        .Start([this](const absl::StatusOr<Outcome>& outcome) {
          this->Finish(ToGrpc(outcome->status, context_));
        });
  }

  grpc::CallbackServerContext& context_;
  Call call_;
};

template <class Request, class Response>
class UnaryReactor final : public Reactor<grpc::ServerUnaryReactor> {
 public:
  using Handler = Async<Done> (*)(Call&, const Request&, Response&);

  UnaryReactor(const Resources& resources, const Method& method,
               grpc::CallbackServerContext& context, Handler handler,
               const grpc::ByteBuffer& in, grpc::ByteBuffer& out)
      : Reactor(resources, method, context) {
    Serve(Handle(handler, in, out));
  }

 private:
  Async<Done> Handle(Handler handler, const grpc::ByteBuffer& in,
                     grpc::ByteBuffer& out) {
    Request request;
    const size_t size = co_await Parse(in, request);
    // gRPC lends the bytes as constant, but has no more use for them.
    const_cast<grpc::ByteBuffer&>(in).Clear();
    const Budget::Share memory = co_await call_.Admit(size);
    Response response;
    co_await handler(call_, request, response);
    out = Serialize(response);
    co_return Done();
  }
};

// A wait for the verifier, which either it or the clock ends.
class Wait {
 public:
  explicit Wait(Callback<Done> done) : done_(std::move(done)) {}

  // Calls `first`, then ends the wait, unless it has already been ended.
  template <class First>
  void End(absl::StatusOr<Done> result, First first) {
    if (ended_.exchange(true)) return;
    first();
    done_(std::move(result));
  }
  void End(absl::StatusOr<Done> result) {
    End(std::move(result), [] {});
  }

 private:
  Callback<Done> done_;
  std::atomic<bool> ended_ = false;
};

template <class Request, class Response>
class ProofReactor final : public Reactor<ByteStreamReactor>,
                           private ProofStream {
 public:
  ProofReactor(const Resources& resources, const Method& method,
               grpc::CallbackServerContext& context, ProofKind kind)
      : ProofReactor::Reactor(resources, method, context) {
    this->Serve(Prove(this->call_, kind, *this));
  }

 private:
  enum class Direction { kRead, kWrite };

  Async<v1::ProofClaim> ReadClaim() override {
    Request request = co_await Read();
    if (!request.has_claim()) {
      co_return absl::InvalidArgumentError("the first move must be the claim");
    }
    co_return std::move(*request.mutable_claim());
  }

  Async<v1::ProofOpening> ReadOpening() override {
    Request request = co_await Read();
    if (!request.has_opening()) {
      co_return absl::InvalidArgumentError(
          "the move after the signer's commitment must be the opening");
    }
    co_return std::move(*request.mutable_opening());
  }

  void SetKey(const AlgorithmInfo& algorithm, uint32_t version) override {
    SetAlgorithm(algorithm, response_);
    response_.set_key_version(version);
  }

  Async<Done> WriteDeclined() override {
    response_.mutable_declined();
    return Transfer(Direction::kWrite);
  }

  Async<Done> WriteCommitment(ByteView commitment) override {
    response_.mutable_commitment()->set_commitment(ToString(commitment));
    return Transfer(Direction::kWrite);
  }

  Async<Done> WriteResponse(ByteView response) override {
    response_.mutable_response()->set_response(ToString(response));
    return Transfer(Direction::kWrite);
  }

  // Keeps nothing but the move, as the verifier may now stall.
  Async<Request> Read() {
    co_await Transfer(Direction::kRead);
    Request request;
    co_await Parse(bytes_, request);
    bytes_.Clear();
    request.DiscardUnknownFields();
    co_return request;
  }

  Async<Done> Transfer(Direction direction) {
    return Async<Done>([this, direction](Callback<Done> done) {
      wait_ = std::make_shared<Wait>(std::move(done));
      StartClock(direction);
      if (direction == Direction::kRead) {
        this->StartRead(&bytes_);
      } else {
        bytes_ = Serialize(response_);
        this->StartWrite(&bytes_);
      }
    });
  }

  // The alarm may outlive the reactor, but only with a wait that has ended.
  void StartClock(Direction direction) {
    const batch::Seconds limit = this->call_.resources().options.proof_timeout;
    alarm_ = std::make_unique<grpc::Alarm>();
    alarm_->Set(gpr_time_from_micros(static_cast<int64_t>(limit.count() * 1e6),
                                     GPR_TIMESPAN),
                [this, direction, limit, wait = wait_](bool rang) {
                  if (!rang) return;
                  wait->End(absl::DeadlineExceededError(absl::StrCat(
                                "the verifier took more than ", limit.count(),
                                " s over a move (--proof-timeout)")),
                            [&] {
                              // No status can pass a message that the verifier
                              // will not take.
                              if (direction == Direction::kWrite) {
                                this->context_.TryCancel();
                              }
                            });
                });
  }

  void OnReadDone(bool ok) override {
    EndWait(ok, absl::InvalidArgumentError(
                    "the verifier's next move was missing or unreadable"));
  }

  void OnWriteDone(bool ok) override {
    EndWait(ok, absl::CancelledError("the verifier has gone"));
  }

  void EndWait(bool ok, const absl::Status& failure) {
    // Ending the wait starts the next, which replaces wait_.
    const std::shared_ptr<Wait> wait = wait_;
    if (ok) return wait->End(Done());
    wait->End(this->context_.IsCancelled() ? absl::CancelledError() : failure);
  }

  grpc::ByteBuffer bytes_;  // Of the move under way.
  Response response_;
  std::shared_ptr<Wait> wait_;
  std::unique_ptr<grpc::Alarm> alarm_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_REACTORS_H_
