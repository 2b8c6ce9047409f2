// Handles BatchSign and BatchVerify, in which each item is a call of its own.

#include <algorithm>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "common/limits.h"
#include "server/async/combine.h"
#include "server/async/refusal.h"
#include "server/call/status.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"

namespace isosign::server {
namespace {

// This many items fill the engine's largest batch with jobs of one round.
constexpr int kItemsAtOnce = 64;
// The largest message that a gRPC client accepts by default.
constexpr size_t kMaxReplySize = 4 << 20;
// The size of a result, apart from its signature or its error message.
constexpr size_t kResultOverhead = 64;

absl::Status CheckCount(int items) {
  if (items <= kMaxBatchSize) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the batch has ", items, " items; the limit is ", kMaxBatchSize));
}

Async<size_t> LargestReply(Call& call, const v1::BatchSignRequest& batch) {
  size_t total = 0;
  for (int i = 0; i < batch.requests_size(); ++i) {
    // An item that will fail has a size of 0 here, and needs room for its
    // error.
    const Caught<size_t> signature =
        co_await Catch(call.MaxSignatureSize(batch.requests(i).key_name()));
    total += std::max(signature.value, kMaxStatusSize) + kResultOverhead;
    if (total <= kMaxReplySize) continue;
    co_return absl::InvalidArgumentError(
        absl::StrCat("the signatures could exceed ", kMaxReplySize >> 20,
                     " MiB; the first ", i, " items fit"));
  }
  co_return total;
}

void SetError(const absl::Status& status, v1::ItemError& error) {
  error.set_code(static_cast<int>(status.code()));
  error.set_message(MessageOf(status));
  if (const auto refusal = FindRefusal(status)) {
    error.set_retry_after_ms(Milliseconds(refusal->retry_after.value()));
  }
}

// Items end a little before their batch does, so that the reply with those that
// fit can still arrive.
batch::Clock::time_point DeadlineOfItems(const Call& call) {
  constexpr batch::Clock::duration kMostTimeForReply =
      std::chrono::milliseconds(250);
  const batch::Clock::duration left = call.deadline() - batch::Clock::now();
  return call.deadline() - std::min(left / 10, kMostTimeForReply);
}

template <class Request, class Result, class Handler>
Async<Done> ServeItem(Call& call, batch::Clock::time_point deadline,
                      const Request& request, Result& result, Handler handler) {
  ISOSIGN_CO_RETURN_IF_ERROR(call.CheckAlive());
  Call item(&call, deadline);
  const Outcome outcome =
      co_await item.Serve(handler(item, request, *result.mutable_response()));
  if (outcome.unaudited) co_return outcome.status;
  if (!outcome.status.ok()) SetError(outcome.status, *result.mutable_error());
  co_return Done();
}

template <class Batch, class Reply, class Handler>
Async<Done> ServeItems(Call& call, const Batch& batch, Reply& reply,
                       size_t reply_size, Handler handler) {
  const int count = batch.requests_size();
  const int at_once = std::min(count, kItemsAtOnce);
  ISOSIGN_CO_ASSIGN_OR_RETURN(const Budget::Share memory,
                              call.Admit(reply_size + at_once * kCallOverhead));
  for (int i = 0; i < count; ++i) reply.add_results();
  const batch::Clock::time_point deadline = DeadlineOfItems(call);
  const auto serve_item = [&](int i) {
    return ServeItem(call, deadline, batch.requests(i),
                     *reply.mutable_results(i), handler);
  };
  co_await ForEach(count, at_once, serve_item);
  co_return DoneOr(call.CheckAlive());
}

}  // namespace

Async<Done> BatchSign(Call& call, const v1::BatchSignRequest& request,
                      v1::BatchSignResponse& response) {
  ISOSIGN_CO_RETURN_IF_ERROR(CheckCount(request.requests_size()));
  const size_t size = co_await LargestReply(call, request);
  co_return co_await ServeItems(call, request, response, size, &Sign);
}

Async<Done> BatchVerify(Call& call, const v1::BatchVerifyRequest& request,
                        v1::BatchVerifyResponse& response) {
  ISOSIGN_CO_RETURN_IF_ERROR(CheckCount(request.requests_size()));
  const size_t size =
      request.requests_size() * (kMaxStatusSize + kResultOverhead);
  co_return co_await ServeItems(call, request, response, size, &Verify);
}

}  // namespace isosign::server
