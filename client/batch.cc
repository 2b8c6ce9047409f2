#include "client/batch.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <numeric>
#include <utility>

#include "client/retry.h"
#include "core/base/status_macros.h"

namespace isosign {
namespace {

using Stub = v1::SignerService::Stub;

absl::Status StatusOf(const v1::ItemError& error) {
  if (error.code() == grpc::OK) {
    return absl::InternalError(
        "the server's reply holds no result for an item");
  }
  absl::Status status(static_cast<absl::StatusCode>(error.code()),
                      error.message());
  // With either code, the server had no room or no time for the item.
  if (!absl::IsResourceExhausted(status) && !absl::IsDeadlineExceeded(status)) {
    return status;
  }
  return WithRetryHint(status,
                       std::chrono::milliseconds(error.retry_after_ms()));
}

template <class Item, class Answer, class Request, class Reply>
class Batch {
 public:
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&,
                                        Reply*);

  Batch(const Client& client, Method method, std::span<const Item> items,
        const CallOptions& call)
      : client_(client),
        method_(method),
        items_(items),
        call_(call),
        retries_(client.options(), call),
        results_(items.size()),
        pending_(items.size()) {
    std::iota(pending_.begin(), pending_.end(), 0);
  }

  std::vector<absl::StatusOr<Answer>> Run() && {
    while (!pending_.empty()) {
      const Request request = NextRequest();
      absl::StatusOr<Reply> reply = Send(request);
      if (reply.ok()) {
        RecordResults(*reply);
      } else if (absl::IsInvalidArgument(reply.status()) &&
                 request.requests_size() > 1) {
        // The reply could be too large, which only the server can tell.
        most_items_ = request.requests_size() / 2;
      } else if (request.ByteSizeLong() > kMaxBatchBytes &&
                 absl::IsResourceExhausted(reply.status()) &&
                 !retries_.IsRetryable(reply.status())) {
        // One item that is too large for the server fails alone.
        results_[TakePending()] = reply.status();
      } else if (!retries_.WaitAfter(reply.status())) {
        while (!pending_.empty()) results_[TakePending()] = reply.status();
      }
    }
    return std::move(results_);
  }

 private:
  // The first of the pending items, and at least one.
  Request NextRequest() const {
    Request request;
    size_t size = 0;
    for (const size_t index : pending_) {
      size += items_[index].ByteSizeLong();
      const size_t count = request.requests_size();
      if (count == most_items_ || (count > 0 && size > kMaxBatchBytes)) break;
      *request.add_requests() = items_[index];
    }
    return request;
  }

  absl::StatusOr<Reply> Send(const Request& request) const {
    ISOSIGN_ASSIGN_OR_RETURN(
        Reply reply, client_.CallOnce(client_.signer_stub(), method_, request,
                                      retries_.NextAttempt()));
    if (reply.results_size() != request.requests_size()) {
      return absl::InternalError(
          "the server's reply does not have one result for each item");
    }
    return reply;
  }

  // Keeps the reply's results, and queues again the items that may yet succeed.
  void RecordResults(Reply& reply) {
    std::vector<size_t> again;
    for (auto& result : *reply.mutable_results()) {
      const size_t index = TakePending();
      if (result.has_response()) {
        results_[index] = std::move(*result.mutable_response());
        continue;
      }
      results_[index] = StatusOf(result.error());
      if (retries_.IsRetryable(results_[index].status()))
        again.push_back(index);
    }
    const bool progressed = std::cmp_less(again.size(), reply.results_size());
    if (progressed) retries_ = Retries(client_.options(), call_);
    WaitToRetry(again);
    // The next attempt gets a whole deadline, since the last one needed it.
    if (progressed) retries_ = Retries(client_.options(), call_);
    pending_.insert(pending_.begin(), again.begin(), again.end());
  }

  // Waits for the longest of the items' hints that there is time for. The items
  // with a longer hint are removed, and keep their errors.
  void WaitToRetry(std::vector<size_t>& items) {
    const auto hint_of = [this](size_t index) {
      return RetryHintOf(results_[index].status());
    };
    while (!items.empty()) {
      const size_t slowest = std::ranges::max(items, {}, hint_of);
      if (retries_.WaitAfter(results_[slowest].status())) return;
      std::erase_if(items, [&, longest = hint_of(slowest)](size_t index) {
        return hint_of(index) == longest;
      });
    }
  }

  size_t TakePending() {
    const size_t index = pending_.front();
    pending_.pop_front();
    return index;
  }

  const Client& client_;
  const Method method_;
  const std::span<const Item> items_;
  const CallOptions& call_;
  Retries retries_;
  std::vector<absl::StatusOr<Answer>> results_;
  std::deque<size_t> pending_;
  size_t most_items_ = kMaxBatchItems;
};

}  // namespace

std::vector<absl::StatusOr<v1::SignResponse>> BatchSign(
    const Client& client, std::span<const v1::SignRequest> requests,
    const CallOptions& call) {
  using Signs = Batch<v1::SignRequest, v1::SignResponse, v1::BatchSignRequest,
                      v1::BatchSignResponse>;
  auto results = Signs(client, &Stub::BatchSign, requests, call).Run();
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = RequireFormatFor(requests[i], std::move(results[i]));
  }
  return results;
}

std::vector<absl::StatusOr<v1::VerifyResponse>> BatchVerify(
    const Client& client, std::span<const v1::VerifyRequest> requests,
    const CallOptions& call) {
  using Verifies = Batch<v1::VerifyRequest, v1::VerifyResponse,
                         v1::BatchVerifyRequest, v1::BatchVerifyResponse>;
  auto results = Verifies(client, &Stub::BatchVerify, requests, call).Run();
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = RequireVerdictFor(requests[i], std::move(results[i]));
  }
  return results;
}

}  // namespace isosign
