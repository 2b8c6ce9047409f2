// Rebuilds the certificate chain of a TLS peer, so that it can be verified.
//
// gRPC gives a certificate verifier the peer's own certificate and a "full
// chain". A client's full chain lacks its own certificate, and is empty when
// the session is resumed. So the intermediate CAs of earlier peers are
// remembered, and offered in its place. They are never trusted as roots.
//
// Needed by: gRPC 1.51. Whether later versions need it is not known.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_PEER_CHAIN_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_PEER_CHAIN_H_

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/mutex.h"

namespace isosign {

// The intermediate CAs of the peers that were most recently accepted. Every
// string is PEM. It is thread-safe.
class PeerChains {
 public:
  // Returns the chain to verify, with the peer's own certificate first.
  std::string Complete(const std::string& own, const std::string& full_chain) {
    if (own.empty() || !full_chain.empty()) return own + full_chain;
    const MutexLock lock(mutex_);
    return own + absl::StrJoin(intermediates_, "");
  }

  // Records the intermediate CAs of a peer that was accepted.
  void Remember(const std::vector<std::string>& used) {
    const MutexLock lock(mutex_);
    for (const std::string& link : used) {
      std::erase(intermediates_, link);
      intermediates_.insert(intermediates_.begin(), link);
    }
    intermediates_.resize(std::min(intermediates_.size(), kMaxIntermediates));
  }

 private:
  static constexpr size_t kMaxIntermediates = 32;

  Mutex mutex_;
  // The most recently used is first.
  std::vector<std::string> intermediates_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_PEER_CHAIN_H_
