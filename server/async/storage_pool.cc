#include "server/async/storage_pool.h"

#include <utility>

#include "server/async/refusal.h"

namespace isosign::server {
namespace {

constexpr size_t kMaxQueued = 1024;

}  // namespace

StoragePool::StoragePool(size_t threads) {
  while (threads_.size() < threads) {
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
  }
}

void StoragePool::Post(const std::string& caller, Function function) {
  MutexLock lock(mutex_);
  if (!queue_.HasRoomFor(caller, kMaxQueued)) {
    lock.Unlock();
    return function(Refuse(RefusalReason::kStorage,
                           "too many calls wait for the key store"));
  }
  queue_.Push(caller, std::move(function));
  posted_.notify_one();
}

void StoragePool::Work(const std::stop_token& stop) {
  const auto has_work = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !queue_.empty();
  };
  MutexLock lock(mutex_);
  while (posted_.wait(mutex_, stop, has_work)) {
    Function function = queue_.Pop();
    lock.Unlock();
    std::exchange(function, nullptr)(absl::OkStatus());
    lock.Lock();
  }
}

}  // namespace isosign::server
