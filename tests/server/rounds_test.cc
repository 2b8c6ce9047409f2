// What only an algorithm with rounds can show: batches, cancellation and
// overload, and the guard on broken algorithms.

#include <chrono>
#include <future>
#include <vector>

#include "tests/server/rpc_fixture.h"

namespace isosign::server {
namespace {

using std::chrono::seconds;

class RoundsTest : public RpcTest {
 protected:
  void SetUp() override { ASSERT_TRUE(Create("k", "yoo-p751").ok()); }

  // Rounds then wait for a batch that never fills.
  void HoldBatches() {
    Restart([](Options& options) {
      options.engine.batch_size = 4096;
      options.engine.batch_wait = std::chrono::hours(1);
      options.engine.queue_bound = std::chrono::hours(1);
    });
  }

  std::future<absl::Status> StartSign(grpc::ClientContext& context) {
    return std::async(std::launch::async, [this, &context] {
      v1::SignResponse response;
      return FromGrpc(
          signing_->Sign(&context, SignRequest("k", "m"), &response));
    });
  }

  bool JobsBecome(int count) {
    return Eventually([&] { return server_.Metric("isosign_jobs") == count; });
  }
};

TEST_F(RoundsTest, ABrokenKeyIsDescribedButNotUsedWithoutTheFlag) {
  Restart([](Options& options) { options.allow_broken = false; });
  const auto refused = Fails(Code::kFailedPrecondition, "--allow-broken");
  EXPECT_THAT(Create("other", "yoo-p751"), refused);
  EXPECT_THAT(Rotate("k"), refused);
  EXPECT_THAT(Sign(SignRequest("k", "m")), refused);
  v1::VerifyRequest request = VerifyRequest("k", "m", "s");
  EXPECT_THAT(Verify(request), refused);
  request.set_public_key(PublicKey("k"));
  EXPECT_THAT(Verify(request), refused);
  EXPECT_EQ(PublicKeys("k", 0).value().security_status(),
            v1::SECURITY_STATUS_BROKEN);
}

TEST_F(RoundsTest, ACancelledCallCancelsItsJob) {
  HoldBatches();
  grpc::ClientContext context;
  auto call = StartSign(context);
  EXPECT_TRUE(JobsBecome(1));
  context.TryCancel();
  EXPECT_EQ(call.get().code(), Code::kCancelled);
  EXPECT_TRUE(Eventually([&] {
    return server_.Metric("isosign_requests_total", "CANCELLED") == 1;
  }));
  EXPECT_TRUE(JobsBecome(0));
  EXPECT_EQ(server_.Metric("isosign_batch_rounds_sum"), 0);
}

TEST_F(RoundsTest, AnExpiredCallLeavesNoJob) {
  HoldBatches();
  // An idle engine admits any deadline, so the job must be seen to start. If
  // the
  // call were refused, that it leaves no job would prove nothing.
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + seconds(3));
  auto call = StartSign(context);
  EXPECT_TRUE(JobsBecome(1));
  EXPECT_EQ(call.get().code(), Code::kDeadlineExceeded);
  EXPECT_EQ(server_.Metric("isosign_refusals_total"), 0);
  EXPECT_TRUE(JobsBecome(0));
  EXPECT_EQ(server_.Metric("isosign_batch_rounds_sum"), 0);
}

TEST_F(RoundsTest, StoppingCancelsWhatOutlastsTheGrace) {
  HoldBatches();
  grpc::ClientContext context;
  auto call = StartSign(context);
  EXPECT_TRUE(JobsBecome(1));
  server_.Stop();
  EXPECT_EQ(call.get().code(), Code::kUnavailable);
}

TEST_F(RoundsTest, HeavyStoppingLetsACallFinishWithinTheGrace) {
  Restart([](Options& options) { options.shutdown_grace = seconds(300); });
  grpc::ClientContext context;
  auto call = StartSign(context);
  EXPECT_TRUE(Eventually([&] {
    return server_.Metric("isosign_key_loads_total", "record") == 1;
  }));
  server_.Stop();
  EXPECT_EQ(call.get(), absl::OkStatus());
}

TEST_F(RoundsTest, HeavyTheHeaderPicksTheVersion) {
  const std::string signature = Signature("k", "m");
  ASSERT_TRUE(Rotate("k").ok());
  ASSERT_TRUE(Rotate("k").ok());
  const auto valid = Verify(VerifyRequest("k", "m", signature)).value();
  EXPECT_EQ(valid.verdict(), v1::VERDICT_VALID);
  EXPECT_EQ(valid.key_version(), 1);
  EXPECT_EQ(valid.security_status(), v1::SECURITY_STATUS_BROKEN);
  EXPECT_EQ(server_.Metric("isosign_key_loads_total", "verifier"), 1);

  std::string foreign = signature;
  foreign[5] ^= 1;
  for (const std::string& bad : {foreign, std::string("garbage")}) {
    const auto invalid = Verify(VerifyRequest("k", "m", bad)).value();
    EXPECT_EQ(invalid.verdict(), v1::VERDICT_INVALID);
    EXPECT_EQ(invalid.key_version(), 0);
  }
  EXPECT_EQ(server_.Metric("isosign_key_loads_total", "verifier"), 2);
}

TEST_F(RoundsTest, HeavyConcurrentCallsShareBatchesAndInversions) {
  Restart([](Options& options) {
    options.engine.queue_bound = std::chrono::hours(1);
  });
  std::vector<grpc::ClientContext> contexts(4);
  std::vector<std::future<absl::Status>> calls;
  calls.reserve(contexts.size());
  for (auto& context : contexts) calls.push_back(StartSign(context));
  for (auto& call : calls) EXPECT_EQ(call.get(), absl::OkStatus());
  EXPECT_GT(server_.Metric("isosign_batch_requests_sum"),
            server_.Metric("isosign_batch_requests_count"));
  EXPECT_GT(server_.Metric("isosign_inverted_elements_total"),
            server_.Metric("isosign_inversions_total"));
  EXPECT_GE(server_.Metric("isosign_queue_wait_seconds_count"), 4);
}

}  // namespace
}  // namespace isosign::server
