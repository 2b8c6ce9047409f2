#include "server/net/transport_memory.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "common/sleep.h"

namespace isosign::server {
namespace {

// A fast link brings a few tens of megabytes in this time.
constexpr std::chrono::milliseconds kSweepPeriod{20};

// What gRPC and the server hold for a call that has no messages, as measured.
constexpr size_t kStreamSize = 24 << 10;
// So many bytes can be the headers of 250 calls.
constexpr size_t kFloodSize = 4096;
// A closed connection holds its memory until gRPC notices. Meanwhile others may
// not take its place, but those that hold less than this are left alone.
constexpr size_t kHarmlessSize = 1 << 20;

// More than a message of `size` bytes takes on the wire, with its metadata and
// the frames of HTTP/2 and TLS. Too little would add up to a false upload.
uint64_t WireSize(size_t size) { return size + size / 64 + kStreamSize; }

}  // namespace

TransportMemory::Account::Account(TransportMemory& memory,
                                  const ConnectionPtr& connection,
                                  const std::string& caller)
    : memory_(memory), connection_(connection.get()) {
  if (connection == nullptr) return;
  const MutexLock lock(memory_.mutex_);
  const auto [place, is_new] = memory_.ledgers_.try_emplace(connection);
  ledger_ = &place->second;
  if (is_new) ledger_->caller = caller;
  // Its request may have begun to arrive already.
  entry_ =
      ledger_->calls.insert(ledger_->calls.end(), {.state = State::kReceiving});
}

TransportMemory::Account::~Account() {
  if (ledger_ == nullptr) return;
  const MutexLock lock(memory_.mutex_);
  ledger_->calls.erase(entry_);
  ledger_->changed = true;
}

bool TransportMemory::Account::IsCutOff() const {
  return connection_ != nullptr && connection_->aborted();
}

void TransportMemory::Account::Receive(Refuse refuse) {
  Change({.state = State::kReceiving, .refuse = std::move(refuse)});
}

void TransportMemory::Account::Idle(Refuse refuse) {
  Change({.state = State::kIdle, .refuse = std::move(refuse)});
}

void TransportMemory::Account::Send(size_t size) {
  Change({.state = State::kSending, .reply_size = size});
}

void TransportMemory::Account::Serve(size_t received) {
  Change({.state = State::kServing}, received);
}

void TransportMemory::Account::Change(Entry entry, size_t received) {
  if (ledger_ == nullptr) return;
  const MutexLock lock(memory_.mutex_);
  if (entry_->state == State::kReceiving && entry.state != State::kReceiving) {
    ledger_->explained += WireSize(received);
  }
  std::swap(*entry_, entry);
  ledger_->changed = true;
}

TransportMemory::TransportMemory(
    size_t limit, ConnectionTable& connections,
    std::function<void(const Connection&)> on_close)
    : limit_(limit),
      connections_(connections),
      on_close_(std::move(on_close)),
      thread_([this](const std::stop_token& stop) {
        while (SleepUnlessStopped(stop, kSweepPeriod)) Sweep();
      }) {}

size_t TransportMemory::held() const {
  const MutexLock lock(mutex_);
  return held_;
}

void TransportMemory::Measure(const Connection& connection, Ledger& ledger) {
  ledger.waiting = ledger.unsent = 0;
  bool receiving = false;
  for (const Entry& call : ledger.calls) {
    receiving = receiving || call.state == State::kReceiving;
    if (call.state == State::kSending) {
      ledger.unsent += kStreamSize + call.reply_size;
    } else if (call.state != State::kServing) {
      ledger.waiting += kStreamSize;
    }
  }
  const uint64_t received = connection.BytesReceived();
  ledger.explained =
      receiving ? std::min(ledger.explained, received) : received;
  ledger.uploaded = received - ledger.explained;
  // An upload grows with no word from gRPC.
  ledger.changed = receiving;
}

TransportMemory::Ledgers::iterator TransportMemory::FindLargestHolder(
    size_t least) {
  std::map<std::string_view, size_t> by_caller;
  for (const auto& [connection, ledger] : ledgers_) {
    by_caller[ledger.caller] += ledger.held();
  }
  auto largest = ledgers_.end();
  std::pair<size_t, size_t> most;
  for (auto entry = ledgers_.begin(); entry != ledgers_.end(); ++entry) {
    const Ledger& ledger = entry->second;
    const std::pair holding(by_caller[ledger.caller], ledger.held());
    if (entry->first->aborted() || ledger.held() < least || holding <= most)
      continue;
    largest = entry;
    most = holding;
  }
  return largest;
}

void TransportMemory::Sweep() {
  std::vector<Refuse> refusals;
  std::vector<ConnectionPtr> closures;
  std::set<std::pair<std::string, std::string>> flooders;  // Callers and hosts.
  MutexLock lock(mutex_);
  // A connection that only its ledger still names has left the table.
  std::erase_if(ledgers_, [](const auto& entry) {
    return entry.second.calls.empty() &&
           (entry.first.use_count() == 1 ||
            (entry.second.changed && !entry.first->IsOpen()));
  });
  size_t open = 0;
  size_t closing = 0;
  for (auto& [connection, ledger] : ledgers_) {
    if (ledger.changed) Measure(*connection, ledger);
    (connection->aborted() ? closing : open) += ledger.held();
  }
  // What is closed in this sweep counts as freed until the next.
  while (open + closing > limit_) {
    const auto largest = FindLargestHolder(open > limit_ ? 1 : kHarmlessSize);
    if (largest == ledgers_.end()) break;
    auto& [connection, ledger] = *largest;
    if (2 * ledger.uploaded < ledger.held())
      flooders.emplace(ledger.caller, connection->host());
    if (2 * ledger.unsent > ledger.held()) {
      closures.push_back(connection);
    } else {
      for (Entry& call : ledger.calls) {
        if (call.refuse)
          refusals.push_back(std::exchange(call.refuse, nullptr));
      }
      ledger.explained += ledger.uploaded;
    }
    open -= ledger.held();
    ledger.waiting = ledger.uploaded = ledger.unsent = 0;
    ledger.changed = true;
  }
  held_ = open + closing;
  lock.Unlock();

  for (const ConnectionPtr& connection : closures) Close(*connection);
  for (const auto& [caller, host] : flooders) {
    for (const ConnectionPtr& connection :
         connections_.FindAllOf(caller, host)) {
      if (connection->BytesUnread() >= kFloodSize) Close(*connection);
    }
  }
  for (const Refuse& refuse : refusals) refuse();
}

void TransportMemory::Close(const Connection& connection) {
  connection.Abort();
  on_close_(connection);
}

}  // namespace isosign::server
