#include "server/net/connection_table.h"

#include <algorithm>
#include <string_view>
#include <thread>

namespace isosign::server {
namespace {

// Looking for closed connections takes a system call for each.
constexpr std::chrono::milliseconds kSweepPeriod{20};
// Connections that have made no call are safe while they fill at most this part
// of the table, since every connection starts as one of them.
constexpr size_t kUnusedShare = 8;
// An evicted connection keeps its descriptor until its library notices.
constexpr size_t kMaxClosing = 8;
constexpr std::chrono::milliseconds kMaxClosingTime{100};

}  // namespace

size_t ConnectionTable::CountOpen() {
  const MutexLock lock(mutex_);
  ForgetClosed();
  return entries_.size();
}

bool ConnectionTable::Admit(const ConnectionPtr& connection) {
  MutexLock lock(mutex_);
  if (entries_.size() >= limit_ && Clock::now() - last_sweep_ > kSweepPeriod) {
    ForgetClosed();
  }
  // Calls name their connection only by its peer, so two cannot share one. A
  // client that has ended its connection may use the same port again at once.
  auto victim = entries_.end();
  if (const auto twin = by_peer_.find(connection->peer());
      twin != by_peer_.end()) {
    victim = twin->second;
    if (victim->connection->IsConnected()) return false;
  } else if (entries_.size() >= limit_) {
    victim = ChooseVictim(connection->host());
    if (victim == entries_.end()) {
      lock.Unlock();
      on_drop_(*connection);
      return false;
    }
  }
  ConnectionPtr evicted;
  if (victim != entries_.end()) {
    evicted = victim->connection;
    Erase(victim);
  }
  by_peer_[connection->peer()] =
      entries_.insert(entries_.end(), {connection, connection->host()});
  lock.Unlock();
  if (evicted != nullptr) Evict(std::move(evicted));
  return true;
}

ConnectionPtr ConnectionTable::Claim(const std::string& peer,
                                     const std::string& caller) {
  const MutexLock lock(mutex_);
  const auto found = by_peer_.find(peer);
  if (found == by_peer_.end()) return nullptr;
  Entry& entry = *found->second;
  if (!std::exchange(entry.has_called, true)) entry.owner = caller;
  return entry.connection;
}

std::vector<ConnectionPtr> ConnectionTable::FindAllOf(const std::string& caller,
                                                      const std::string& host) {
  const MutexLock lock(mutex_);
  std::vector<ConnectionPtr> found;
  for (const Entry& entry : entries_) {
    if (entry.owner == (entry.has_called ? caller : host))
      found.push_back(entry.connection);
  }
  return found;
}

void ConnectionTable::ForgetClosed() {
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    if (!entry->connection->IsOpen()) Erase(entry);
  }
  last_sweep_ = Clock::now();
}

void ConnectionTable::Erase(Entries::iterator entry) {
  by_peer_.erase(entry->connection->peer());
  entries_.erase(entry);
}

ConnectionTable::Entries::iterator ConnectionTable::ChooseVictim(
    const std::string& newcomer) {
  const size_t silent = std::ranges::count(entries_, false, &Entry::has_called);
  const bool only_silent = silent > limit_ / kUnusedShare;
  const auto eligible = [&](const Entry& entry) {
    return !only_silent || !entry.has_called;
  };
  std::unordered_map<std::string_view, size_t> held;
  for (const Entry& entry : entries_) held[entry.owner] += eligible(entry);
  // Of the owner that holds most, this finds the oldest.
  const auto victim =
      std::ranges::max_element(entries_, {}, [&](const Entry& entry) {
        return eligible(entry) ? held[entry.owner] : 0;
      });
  const bool is_fair = only_silent || held[victim->owner] > held[newcomer] + 1;
  return is_fair ? victim : entries_.end();
}

void ConnectionTable::Evict(ConnectionPtr victim) {
  if (!victim->IsOpen()) return;
  const bool was_connected = victim->IsConnected();
  victim->Abort();
  if (was_connected) on_drop_(*victim);
  closing_.push_back(std::move(victim));
  if (closing_.size() <= kMaxClosing) return;
  const Clock::time_point deadline = Clock::now() + kMaxClosingTime;
  while (closing_.front()->IsOpen() && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  closing_.pop_front();
}

}  // namespace isosign::server
