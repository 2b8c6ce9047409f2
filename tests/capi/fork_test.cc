// The C interface in the child of a fork that interrupted other threads.

#include <sys/wait.h>
#include <unistd.h>

#include <stop_token>
#include <thread>
#include <vector>

#include "tests/capi/capi_testing.h"

namespace isosign::capi {
namespace {

// Returns the status with which a child ended.
int WaitFor(pid_t child) {
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  return status;
}

// Loading a key takes several locks, of ours and of OpenSSL's.
bool LoadsAndVerifies(const SignedOrder& order) {
  const KeyHandle key(
      isosign_public_key_load(BytesOf(order.pem), nullptr, 0, nullptr));
  const isosign_signed_message item = order.item();
  return isosign_verify(key.get(), &item).verdict == ISOSIGN_VALID;
}

TEST(CForkTest, AForkWaitsForACallOnAnotherThread) {
  constexpr size_t kCount = 16;
  const SignedOrder order("sqisign-p324");
  std::vector<const isosign_public_key*> keys(kCount, order.key.get());
  const std::vector<isosign_signed_message> items(kCount, order.item());
  std::vector<isosign_result> results(kCount);
  // An item with no key gets its result first, which shows that the call began.
  keys.front() = nullptr;
  const volatile isosign_cause& first_cause = results.front().reason.cause;
  const std::jthread caller([&] {
    isosign_verify_many(keys.data(), items.data(), kCount, results.data());
  });
  while (first_cause == ISOSIGN_CAUSE_NONE) {
  }

  const pid_t child = fork();
  ASSERT_NE(child, -1);
  if (child == 0) _exit(results.back().verdict == ISOSIGN_VALID ? 0 : 1);
  EXPECT_EQ(WaitFor(child), 0);
}

TEST(CForkTest, AChildVerifiesWhateverOtherThreadsWereDoing) {
  const SignedOrder order("ecdsa-p256");
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) EXPECT_TRUE(LoadsAndVerifies(order));
    });
  }
  for (int i = 0; i < 100; ++i) {
    const pid_t child = fork();
    ASSERT_NE(child, -1);
    if (child == 0) {
      alarm(60);  // This ends a child that has inherited a held lock.
      _exit(LoadsAndVerifies(order) ? 0 : 1);
    }
    ASSERT_EQ(WaitFor(child), 0);
  }
}

}  // namespace
}  // namespace isosign::capi
