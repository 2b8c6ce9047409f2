#include "server/rpc/stream.h"

#include <grpc/grpc_security_constants.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <algorithm>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "common/caller_name.h"
#include "common/wire.h"
#include "core/base/check.h"
#include "server/async/refusal.h"
#include "server/call/status.h"

namespace isosign::server {
namespace {

// Returns the first URI in the caller's certificate, or else its first DNS
// name, or else its address.
std::string CallerOf(const Context& context, const std::string& peer) {
  if (const auto auth = context.auth_context()) {
    for (const auto& [property, read] :
         {std::pair(GRPC_PEER_URI_PROPERTY_NAME, &CallerFromUri),
          std::pair(GRPC_PEER_DNS_PROPERTY_NAME, &CallerFromDnsName)}) {
      for (const grpc::string_ref& name : auth->FindPropertyValues(property)) {
        if (auto caller = read({name.begin(), name.end()})) return *caller;
      }
    }
  }
  // The port is left out, or each connection would get a share of its own.
  return peer.substr(0, peer.rfind(':'));
}

grpc::ByteBuffer Serialize(const google::protobuf::Message& message) {
  grpc::ByteBuffer bytes;
  bool owned = false;
  ISOSIGN_CHECK(grpc::SerializationTraits<google::protobuf::Message>::Serialize(
                    message, &bytes, &owned)
                    .ok());
  return bytes;
}

std::function<void()> Refusing(std::shared_ptr<Wait> wait) {
  return [wait = std::move(wait)] {
    wait->End(Refuse(RefusalReason::kTransport,
                     "the server holds too much for unfinished requests and "
                     "open streams (--transport-memory)"));
  };
}

}  // namespace

Stream::Stream(const Transport& transport, Context& context)
    : context_(context),
      peer_(DecodePeer(context.peer())),
      caller_(CallerOf(context, peer_)),
      account_(transport.memory, transport.connections.Claim(peer_, caller_),
               caller_) {}

batch::Clock::time_point Stream::deadline() const {
  const auto deadline = context_.deadline();
  const auto now = std::chrono::system_clock::now();
  // Anything further off is no deadline, and might overflow the steady clock.
  if (deadline > now + std::chrono::years(1)) {
    return batch::Clock::time_point::max();
  }
  return batch::Clock::now() + (deadline - now);
}

std::string Stream::ReadMetadata(const char* name, size_t max_size) const {
  const auto [first, end] = context_.client_metadata().equal_range(name);
  if (first == end) return "";
  return {first->second.data(), std::min(first->second.size(), max_size)};
}

Async<Done> Stream::Read(std::optional<TimeLimit> limit) {
  return Async<Done>([this, limit = std::move(limit)](Callback<Done> done) {
    wait_ = std::make_shared<Wait>(std::move(done));
    account_.Receive(Refusing(wait_));
    if (limit) StartTimeout(*limit, /*writing=*/false);
    StartRead(&in_);
  });
}

absl::StatusOr<size_t> Stream::Parse(google::protobuf::Message& message) {
  grpc::Slice whole;
  const bool readable = in_.DumpToSingleSlice(&whole).ok();
  in_.Clear();
  if (!readable) return absl::InvalidArgumentError("the request is unreadable");
  return ParseBounded({whole.begin(), whole.size()}, message);
}

Async<Done> Stream::Write(const google::protobuf::Message& message,
                          std::optional<TimeLimit> limit) {
  out_ = Serialize(message);
  return Async<Done>([this, limit = std::move(limit)](Callback<Done> done) {
    wait_ = std::make_shared<Wait>(std::move(done));
    account_.Send(out_.Length());
    if (limit) StartTimeout(*limit, /*writing=*/true);
    StartWrite(&out_);
  });
}

Async<Done> Stream::Idle(std::function<void(std::shared_ptr<Wait>)> park) {
  return Async<Done>([this, park = std::move(park)](Callback<Done> done) {
    const auto wait = std::make_shared<Wait>(std::move(done));
    account_.Idle(Refusing(wait));
    park(wait);
  });
}

void Stream::Run(Async<Done> body) {
  std::move(body).Start(
      [this](const absl::StatusOr<Done>& result) { End(result.status()); });
}

void Stream::SetReply(const google::protobuf::Message* reply) {
  has_reply_ = reply != nullptr;
  if (has_reply_) out_ = Serialize(*reply);
  account_.Send(out_.Length());
}

void Stream::End(const absl::Status& status) {
  if (status.ok() && has_reply_) {
    return StartWriteAndFinish(&out_, grpc::WriteOptions(), grpc::Status::OK);
  }
  account_.Send(0);
  if (const auto refusal = FindRefusal(status)) {
    context_.AddTrailingMetadata(
        "grpc-retry-pushback-ms",
        absl::StrCat(Milliseconds(refusal->retry_after.value())));
  }
  // The two libraries number their codes alike.
  Finish({static_cast<grpc::StatusCode>(status.code()), MessageOf(status)});
}

// The alarm may outlive the stream, but only with a wait that has ended.
void Stream::StartTimeout(const TimeLimit& limit, bool writing) {
  const auto micros = static_cast<int64_t>(limit.time.count() * 1e6);
  alarm_ = std::make_unique<grpc::Alarm>();
  alarm_->Set(gpr_time_from_micros(micros, GPR_TIMESPAN),
              [this, writing, error = limit.error, wait = wait_](bool rang) {
                if (!rang) return;
                wait->End(error, [&] {
                  // No status can pass a message that the client will not take.
                  if (writing) context_.TryCancel();
                });
              });
}

void Stream::OnReadDone(bool ok) {
  // Ending the wait may start the next, which replaces wait_.
  const std::shared_ptr<Wait> wait = wait_;
  const bool cut_off = account_.IsCutOff();
  if (ok && !cut_off)
    return wait->End(Done(), [this] { account_.Serve(in_.Length()); });
  wait->End(cut_off || context_.IsCancelled()
                ? absl::CancelledError()
                : absl::OutOfRangeError("the client sent no more messages"));
}

void Stream::OnWriteDone(bool ok) {
  const std::shared_ptr<Wait> wait = wait_;
  if (!ok) return wait->End(absl::CancelledError("the client has gone"));
  wait->End(Done(), [this] {
    out_.Clear();
    account_.Serve();
  });
}

}  // namespace isosign::server
