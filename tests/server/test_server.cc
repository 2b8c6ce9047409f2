#include "tests/server/test_server.h"

#include <stdlib.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <sstream>
#include <thread>

#include "core/base/check.h"
#include "core/base/status_macros.h"
#include "server/base/log.h"

namespace isosign::server {

TempDir::TempDir()
    : path_(std::filesystem::temp_directory_path() / "isosign-test-XXXXXX") {
  ISOSIGN_CHECK(mkdtemp(path_.data()) != nullptr);
}

TempDir::~TempDir() { std::filesystem::remove_all(path_); }

TlsFiles IssueCertificate(const TempDir& dir, const std::string& name) {
  const std::string command = "'" ISOSIGN_DEV_CERTS "' '" + dir.path() + "' " +
                              (name == "server" ? "" : name) + " >/dev/null";
  // NOLINTNEXTLINE(bugprone-command-processor): the test chose every word.
  ISOSIGN_CHECK(std::system(command.c_str()) == 0);
  return {.cert = dir / (name + ".crt"),
          .key = dir / (name + ".key"),
          .ca = dir / "ca.crt"};
}

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = batch::Clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (batch::Clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

TestServer::TestServer(const Change& change) {
  SetLogLevel(LogLevel::kError);
  options_.listen = "127.0.0.1:0";
  options_.metrics_listen = "off";
  options_.data_dir = data_dir_.path();
  options_.allow_broken = true;
  options_.engine.workers = 2;
  options_.shutdown_grace = {};
  const absl::Status started = Restart(change);
  if (!started.ok()) std::fprintf(stderr, "%s\n", started.ToString().c_str());
  ISOSIGN_CHECK(started.ok());
}

absl::Status TestServer::Restart(const Change& change) {
  Stop();
  if (change) change(options_);
  ISOSIGN_ASSIGN_OR_RETURN(server_, Server::Start(options_));
  return absl::OkStatus();
}

double TestServer::Metric(const std::string& name,
                          const std::string& labels) const {
  std::istringstream text(server_->MetricsText());
  bool known = false;
  double sum = 0;
  for (std::string line; std::getline(text, line);) {
    if (line.substr(0, line.find_first_of("{ ")) != name) continue;
    known = true;
    if (line.find(labels) != std::string::npos) {
      sum += std::stod(line.substr(line.rfind(' ')));
    }
  }
  ISOSIGN_CHECK(known);
  return sum;
}

}  // namespace isosign::server
