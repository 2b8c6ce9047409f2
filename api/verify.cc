#include "isosign/verify.h"

#include <utility>

#include "api/internals.h"

namespace isosign::api {
namespace {

// `item` must outlive the task.
Task<Verdict> VerifyItem(const SignedMessage& item) {
  const LoadedKey& key = Internals::Of(item.key).loaded;
  Statement statement =
      co_await ToStatement(key.algorithm->info(), item.message);
  const KeyVerdict result =
      co_await VerifyUnderKey(key, std::move(statement),
                              ToBytes(item.signature), FormatOf(item.message));
  co_return Verdict{
      .valid = result.verdict.valid(),
      .reason = result.verdict.reason(),
      .key_version = result.key != nullptr ? result.key->version : 0,
      .unknown_key = NamesUnknownKey(key, AsBytes(item.signature)),
  };
}

}  // namespace

absl::StatusOr<Verdict> Verify(const PublicKey& key, const Message& message,
                               std::string_view signature) {
  const SignedMessage item = {key, message, signature};
  return Internals::ExecutorOf(key).Run(VerifyItem(item));
}

std::vector<absl::StatusOr<Verdict>> VerifyMany(
    std::span<const SignedMessage> items) {
  std::vector<absl::StatusOr<Verdict>> verdicts;
  verdicts.reserve(items.size());
  for (auto next = items.begin(); next != items.end();) {
    const batch::Executor& executor = Internals::ExecutorOf(next->key);
    std::vector<Task<Verdict>> tasks;
    while (next != items.end() && tasks.size() < kMaxTasksAtOnce &&
           &Internals::ExecutorOf(next->key) == &executor) {
      tasks.push_back(VerifyItem(*next++));
    }
    for (auto& verdict : executor.RunAll(std::move(tasks))) {
      verdicts.push_back(std::move(verdict));
    }
  }
  return verdicts;
}

}  // namespace isosign::api
