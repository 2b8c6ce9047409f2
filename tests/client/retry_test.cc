// What the Client makes again, and what it does not.

#include "client/retry.h"

#include <deque>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "client/batch.h"
#include "tests/client/keys.h"
#include "tests/client/mock_server.h"

namespace isosign {
namespace {

using Code = absl::StatusCode;
using std::chrono::milliseconds;
using ::testing::ElementsAre;

constexpr std::chrono::minutes kLong{5};

// Fails its first calls as it is told to.
class FlakyKeys final : public v1::KeyService::Service {
 public:
  void FailWith(std::deque<grpc::StatusCode> codes, bool hint = true) {
    const std::scoped_lock lock(mutex_);
    codes_ = std::move(codes);
    hint_ = hint;
  }
  void SetMessage(std::string message) {
    const std::scoped_lock lock(mutex_);
    message_ = std::move(message);
  }
  int TakeCalls() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(calls_, 0);
  }

 private:
  grpc::Status RotateKey(grpc::ServerContext* context,
                         const v1::RotateKeyRequest*,
                         v1::RotateKeyResponse*) override {
    const std::scoped_lock lock(mutex_);
    ++calls_;
    if (codes_.empty()) return grpc::Status::OK;
    const grpc::StatusCode code = codes_.front();
    codes_.pop_front();
    if (code == grpc::RESOURCE_EXHAUSTED && hint_) {
      context->AddTrailingMetadata("grpc-retry-pushback-ms", "1");
    }
    return {code, message_};
  }

  std::mutex mutex_;
  std::deque<grpc::StatusCode> codes_;
  std::string message_ = "as told";
  bool hint_ = true;
  int calls_ = 0;
};

class RetryTest : public ::testing::Test {
 protected:
  absl::StatusOr<v1::Key> Rotate(uint32_t expected_version) const {
    v1::RotateKeyRequest request;
    request.set_expected_version(expected_version);
    return client_->RotateKey(request);
  }

  FlakyKeys keys_;
  const MockServer server_{keys_};
  std::unique_ptr<Client> client_ = server_.Connect({.retry_for = kLong});
};

TEST_F(RetryTest, AFirstConnectionIsRetriedOnlyForAStrayErrno) {
  const auto attempts_after = [this](const std::string& error) {
    client_ = server_.Connect({.retry_for = kLong});
    keys_.SetMessage(
        "connections to all backends failing; last error: UNKNOWN: "
        "ipv4:10.0.0.1:1: " +
        error);
    keys_.FailWith({grpc::UNAVAILABLE});
    Rotate(0).IgnoreError();
    return keys_.TakeCalls();
  };
  EXPECT_EQ(attempts_after("No route to host"), 1);
  EXPECT_EQ(attempts_after("Invalid argument"), 2);
  EXPECT_EQ(attempts_after("No such file or directory"), 2);
}

TEST_F(RetryTest, ASafeCallOutlastsRefusalsAndOutages) {
  keys_.FailWith({grpc::RESOURCE_EXHAUSTED, grpc::UNAVAILABLE});
  EXPECT_TRUE(Rotate(1).ok());
  EXPECT_EQ(keys_.TakeCalls(), 3);
}

TEST_F(RetryTest, AnUnsafeCallIsRepeatedOnlyIfNothingWasDone) {
  keys_.FailWith({grpc::RESOURCE_EXHAUSTED, grpc::UNAVAILABLE});
  EXPECT_THAT(Rotate(0), FailsWith(Code::kUnavailable, "may have made"));
  EXPECT_EQ(keys_.TakeCalls(), 2);
}

TEST_F(RetryTest, ARetryThatFindsTheChangeMadeSaysSo) {
  keys_.FailWith({grpc::UNAVAILABLE, grpc::ABORTED});
  EXPECT_THAT(Rotate(1), FailsWith(Code::kAborted, "may have made"));
}

TEST_F(RetryTest, OtherErrorsStand) {
  for (const grpc::StatusCode code :
       {grpc::INVALID_ARGUMENT, grpc::PERMISSION_DENIED, grpc::DATA_LOSS,
        grpc::INTERNAL, grpc::RESOURCE_EXHAUSTED}) {
    keys_.FailWith({code}, /*hint=*/false);
    EXPECT_EQ(Rotate(1).status(),
              absl::Status(static_cast<Code>(code), "as told"));
    EXPECT_EQ(keys_.TakeCalls(), 1);
  }
}

TEST_F(RetryTest, RetriesCanBeTurnedOff) {
  client_ = server_.Connect({.retry_for = milliseconds(0)});
  keys_.FailWith({grpc::RESOURCE_EXHAUSTED});
  EXPECT_EQ(RetryHintOf(Rotate(1).status()), milliseconds(1));
  EXPECT_EQ(keys_.TakeCalls(), 1);
}

TEST(Retries, PausesGrowToASecondOnTopOfTheHint) {
  const ClientOptions options{.timeout = kLong, .retry_for = kLong};
  Retries retries(options, {});
  const absl::Status busy =
      WithRetryHint(absl::ResourceExhaustedError(""), milliseconds(2000));
  for (const double most : {0.05, 0.1, 0.2, 0.4, 0.8, 1.0, 1.0}) {
    const Retries::Seconds pause =
        retries.PauseAfter(busy).value_or(Retries::Seconds(0));
    EXPECT_NEAR(pause.count(), 2 + 0.75 * most, 0.25 * most + 1e-9);
  }
  EXPECT_FALSE(retries.in_doubt());
}

TEST(Retries, NoPauseRunsPastTheDeadline) {
  const ClientOptions options{.retry_for = 2 * kLong};
  EXPECT_EQ(Retries(options, {.timeout = kLong})
                .PauseAfter(WithRetryHint(absl::UnavailableError(""), kLong)),
            std::nullopt);
}

// Echoes each message, but for "bad", and for the first "busy".
class BatchSigner final : public v1::SignerService::Service {
 public:
  static constexpr int kMostItems = 300;

  std::vector<int> sizes() {
    const std::scoped_lock lock(mutex_);
    return sizes_;
  }

 private:
  grpc::Status BatchSign(grpc::ServerContext*,
                         const v1::BatchSignRequest* request,
                         v1::BatchSignResponse* reply) override {
    const std::scoped_lock lock(mutex_);
    sizes_.push_back(request->requests_size());
    if (sizes_.back() > kMostItems) return {grpc::INVALID_ARGUMENT, "too many"};
    for (const v1::SignRequest& item : request->requests()) {
      if (item.message() == "lost") continue;
      v1::SignResult& result = *reply->add_results();
      if (item.message() == "bad") {
        result.mutable_error()->set_code(grpc::NOT_FOUND);
      } else if (item.message() == "busy" && std::exchange(busy_, false)) {
        result.mutable_error()->set_code(grpc::RESOURCE_EXHAUSTED);
      } else {
        result.mutable_response()->set_signature(item.message());
      }
    }
    return grpc::Status::OK;
  }

  std::mutex mutex_;
  std::vector<int> sizes_;
  bool busy_ = true;
};

class BatchTest : public ::testing::Test {
 protected:
  // Each signature, or the name of its error's code.
  std::vector<std::string> Sign(const std::vector<std::string>& messages) {
    std::vector<v1::SignRequest> requests(messages.size());
    for (size_t i = 0; i < messages.size(); ++i) {
      requests[i].set_message(messages[i]);
    }
    std::vector<std::string> results;
    for (const auto& result : BatchSign(*server_.Connect(), requests)) {
      results.push_back(result.ok()
                            ? result->signature()
                            : absl::StatusCodeToString(result.status().code()));
    }
    return results;
  }

  BatchSigner signer_;
  const MockServer server_{signer_};
};

TEST_F(BatchTest, OnlyTheRefusedItemIsSentAgain) {
  EXPECT_THAT(Sign({"a", "busy", "bad", "b"}),
              ElementsAre("a", "busy", "NOT_FOUND", "b"));
  EXPECT_THAT(signer_.sizes(), ElementsAre(4, 1));
}

TEST_F(BatchTest, ALongListIsSplitUntilTheServerTakesIt) {
  std::vector<std::string> messages(1100);
  for (size_t i = 0; i < messages.size(); ++i) messages[i] = std::to_string(i);
  EXPECT_EQ(Sign(messages), messages);
  EXPECT_THAT(signer_.sizes(), ElementsAre(1000, 500, 250, 250, 250, 250, 100));
}

TEST_F(BatchTest, AReplyThatLacksAnItemCountsForNone) {
  EXPECT_THAT(Sign({"lost", "a"}), ElementsAre("INTERNAL", "INTERNAL"));
}

}  // namespace
}  // namespace isosign
