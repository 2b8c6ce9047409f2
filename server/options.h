// How a server is set up. main.cc says what each field means to an operator.

#ifndef ISOSIGN_SERVER_OPTIONS_H_
#define ISOSIGN_SERVER_OPTIONS_H_

#include <cstddef>
#include <string>

#include "common/tls.h"
#include "core/batch/engine.h"

namespace isosign::server {

// In the order of batch::Batching.
inline constexpr const char* kBatchingNames[] = {"shared", "request", "off"};

struct Options {
  std::string listen = "127.0.0.1:50051";
  // "off" serves no metrics.
  std::string metrics_listen = "127.0.0.1:9464";
  TlsFiles tls;
  bool insecure = false;
  batch::Seconds max_connection_age{300};
  batch::Seconds shutdown_grace{5};

  std::string data_dir = "isosign-data";
  // Empty is master.key in `data_dir`.
  std::string master_key_file;
  bool allow_broken = false;
  size_t key_cache_size = 4096;

  std::string backend = "auto";
  // The server fills in `calibrate` and `on_batch`, and `backend` if it is
  // null.
  batch::EngineOptions engine;

  size_t request_memory_mib = 128;
  size_t max_open_proofs = 2048;
  batch::Seconds proof_timeout{10};
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_OPTIONS_H_
