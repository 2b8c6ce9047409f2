#include "server/async/storage_pool.h"

#include <utility>

#include "server/async/refusal.h"

namespace isosign::server {
namespace {

constexpr size_t kMaxChores = 1024;

}  // namespace

StoragePool::StoragePool(size_t threads) {
  while (threads_.size() < threads) {
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
  }
}

void StoragePool::Post(const std::string& caller, Chore chore) {
  std::unique_lock lock(mutex_);
  if (!queue_.HasRoomFor(caller, kMaxChores)) {
    lock.unlock();
    return chore(Refuse(RefusalReason::kStorage,
                        "too many calls wait for the key store"));
  }
  queue_.Push(caller, std::move(chore));
  posted_.notify_one();
}

void StoragePool::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    Chore chore = queue_.Pop();
    lock.unlock();
    std::exchange(chore, nullptr)(absl::OkStatus());
    lock.lock();
  }
}

}  // namespace isosign::server
