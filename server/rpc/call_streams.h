// Connects gRPC's streams to the handlers. Each stream reads requests, runs a
// handler under a Call, and writes the replies.

#ifndef ISOSIGN_SERVER_RPC_CALL_STREAMS_H_
#define ISOSIGN_SERVER_RPC_CALL_STREAMS_H_

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/limits.h"
#include "server/async/combine.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"
#include "server/rpc/stream.h"

namespace isosign::server {

// A stream that owns a Call, and cancels it when gRPC does.
class CallStream : public Stream {
 public:
  CallStream(const Resources& resources, const Transport& transport,
             const Method& method, Context& context)
      : Stream(transport, context),
        call_(resources, method, caller(), deadline()) {
    AuditEntry& entry = call_.audit_entry();
    entry.traceparent = ReadMetadata("traceparent", kMaxTraceIdSize);
    entry.request_id = ReadMetadata("x-request-id", kMaxTraceIdSize);
  }

  void OnCancel() final { call_.Cancel(); }

 protected:
  Call call_;
};

// Serves an RPC with one request and one reply.
template <class Request, class Response>
class UnaryStream final : public CallStream {
 public:
  using Handler = Async<Done> (*)(Call&, const Request&, Response&);

  UnaryStream(const Resources& resources, const Transport& transport,
              const Method& method, Context& context, Handler handler)
      : CallStream(resources, transport, method, context), handler_(handler) {
    Run(Serve());
  }

 private:
  Async<Done> Serve() {
    const Caught read = co_await Catch(Read());
    // A call that asked for nothing is neither audited nor counted.
    if (absl::IsOutOfRange(read.status)) {
      co_return absl::InvalidArgumentError("the call has no request");
    }
    if (absl::IsCancelled(read.status)) co_return read.status;
    call_.Begin();
    const Outcome outcome = co_await call_.Serve(Answer(read.status));
    co_return DoneOr(outcome.status);
  }

  // Runs the handler. It sets the reply before the call waits for its audit
  // line, so that the reply's memory is counted meanwhile.
  Async<Done> Answer(const absl::Status& read) {
    Response response;
    const Caught handled = co_await Catch(Handle(read, response));
    SetReply(handled.status.ok() ? &response : nullptr);
    co_return DoneOr(handled.status);
  }

  Async<Done> Handle(const absl::Status& read, Response& response) {
    ISOSIGN_CO_RETURN_IF_ERROR(read);
    Request request;
    ISOSIGN_CO_ASSIGN_OR_RETURN(const size_t size, Parse(request));
    ISOSIGN_CO_ASSIGN_OR_RETURN(const Budget::Share memory, call_.Admit(size));
    co_return co_await handler_(call_, request, response);
  }

  const Handler handler_;
};

// Serves a Confirm or a Disavow.
template <class Request, class Response>
class ProofCallStream final : public CallStream, private ProofStream {
 public:
  ProofCallStream(const Resources& resources, const Transport& transport,
                  const Method& method, Context& context, ProofKind kind)
      : CallStream(resources, transport, method, context) {
    call_.Serve(Prove(call_, kind, *this))
        .Start([this](const absl::StatusOr<Outcome>& outcome) {
          End(outcome->status);
        });
  }

 private:
  Async<v1::ProofClaim> ReadClaim() override {
    Request request = co_await ReadMove();
    call_.Begin();
    if (!request.has_claim()) {
      co_return absl::InvalidArgumentError("the first move must be the claim");
    }
    co_return std::move(*request.mutable_claim());
  }

  Async<v1::ProofOpening> ReadOpening() override {
    Request request = co_await ReadMove();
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
    return WriteMove();
  }

  Async<Done> WriteCommitment(ByteView commitment) override {
    response_.mutable_commitment()->set_commitment(ToString(commitment));
    return WriteMove();
  }

  Async<Done> WriteResponse(ByteView response) override {
    response_.mutable_response()->set_response(ToString(response));
    return WriteMove();
  }

  // Reads the verifier's next move. It keeps nothing else, since the verifier
  // may now stall.
  Async<Request> ReadMove() {
    const Caught read = co_await Catch(Read(MoveTime()));
    if (absl::IsOutOfRange(read.status)) {
      co_return absl::InvalidArgumentError(
          "the verifier's next move was missing or unreadable");
    }
    ISOSIGN_CO_RETURN_IF_ERROR(read.status);
    Request request;
    ISOSIGN_CO_RETURN_IF_ERROR(Parse(request).status());
    request.DiscardUnknownFields();
    co_return request;
  }

  Async<Done> WriteMove() {
    Async<Done> written = Write(response_, MoveTime());
    response_.clear_move();
    return written;
  }

  std::optional<TimeLimit> MoveTime() const {
    const batch::Seconds limit = call_.options().proof_timeout;
    return TimeLimit{limit, absl::DeadlineExceededError(absl::StrCat(
                                "the verifier took more than ", limit.count(),
                                " s over a move (--proof-timeout)"))};
  }

  Response response_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_CALL_STREAMS_H_
