#include "server/async/storage_thread.h"

#include <utility>

namespace isosign::server {
namespace {

constexpr size_t kMaxChores = 1024;

}  // namespace

StorageThread::StorageThread()
    : places_(kMaxChores, Refuse(RefusalReason::kStorage,
                                 "too many calls wait for the key store")),
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

void StorageThread::Post(Budget::Share place,
                         absl::AnyInvocable<void()> chore) {
  const std::lock_guard lock(mutex_);
  queue_.push_back({std::move(place), std::move(chore)});
  posted_.notify_one();
}

void StorageThread::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    absl::AnyInvocable<void()> chore = std::move(queue_.front().chore);
    queue_.pop_front();
    lock.unlock();
    std::exchange(chore, nullptr)();
    lock.lock();
  }
}

}  // namespace isosign::server
