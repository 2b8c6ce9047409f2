// A real server in the test's own process, on a free port of loopback.

#ifndef ISOSIGN_TESTS_SERVER_TEST_SERVER_H_
#define ISOSIGN_TESTS_SERVER_TEST_SERVER_H_

#include <functional>
#include <memory>
#include <string>

#include "server/server.h"

namespace isosign::server {

// A new folder, removed with all that it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const {
    return path_ + "/" + name;
  }

 private:
  std::string path_;
};

// Runs scripts/dev-certs in `dir`, and gives the files of `name`: "server", or
// any caller.
TlsFiles IssueCertificate(const TempDir& dir, const std::string& name);

// Polls, for a minute at most. Says whether `condition` came to hold.
[[nodiscard]] bool Eventually(const std::function<bool()>& condition);

class TestServer {
 public:
  using Change = std::function<void(Options&)>;

  // Starts with an empty store, broken algorithms allowed, two workers and no
  // metrics port, and then whatever `change` does. Aborts if it cannot.
  explicit TestServer(const Change& change = nullptr);

  void Stop() { server_.reset(); }
  // Stops, and starts on the same store and a new port. Changes add up.
  absl::Status Restart(const Change& change = nullptr);

  const std::string& address() const { return server_->address(); }
  const TempDir& data_dir() const { return data_dir_; }
  Server& server() { return *server_; }

  // The sum of the series called `name` whose labels contain `labels`, such as
  // R"(method="Sign")". Aborts if there is no such name.
  double Metric(const std::string& name, const std::string& labels = "") const;

 private:
  TempDir data_dir_;
  Options options_;
  std::unique_ptr<Server> server_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_TESTS_SERVER_TEST_SERVER_H_
