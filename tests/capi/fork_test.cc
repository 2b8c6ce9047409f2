// The C interface in the child of a fork that interrupted other threads.

#include <sys/wait.h>
#include <unistd.h>

#include <stop_token>
#include <thread>
#include <vector>

#include "tests/capi/capi_testing.h"

namespace isosign::capi {
namespace {

// Loading a key takes several locks, of ours and of OpenSSL's.
bool LoadsAndVerifies(const SignedOrder& order) {
  const KeyHandle key(
      isosign_public_key_load(BytesOf(order.pem), nullptr, 0, nullptr));
  const isosign_signed_message item = order.item();
  return isosign_verify(key.get(), &item).verdict == ISOSIGN_VALID;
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
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_EQ(status, 0);
  }
}

}  // namespace
}  // namespace isosign::capi
