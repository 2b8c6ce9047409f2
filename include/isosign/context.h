// The object that does the arithmetic for keys. Make one, and share it.

#ifndef ISOSIGN_CONTEXT_H_
#define ISOSIGN_CONTEXT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace isosign::api {

struct ContextOptions {
  // The field arithmetic to use: "portable", "mulx", "ifma" or "arm64". "auto"
  // is the fastest that this CPU has. They all give the same bytes.
  std::string backend = "auto";
  // With 0, the context starts no thread. Each call then works on the thread
  // that made it, which needs 512 KiB of free stack. With 1 to 1,024, that many
  // workers do the arithmetic, and concurrent calls share vector lanes.
  // Each worker takes two threads.
  int workers = 0;
  // Whether keys of broken algorithms may be made and loaded.
  bool allow_broken = false;
};

// A context owns a backend, the tables that it computes at first use, and any
// worker threads. Copies refer to the same context, which lasts until the last
// copy and the last key are gone. Any number of threads may use it at once.
class Context {
 public:
  // Makes a context, and tests its backend on this CPU. Returns
  // INVALID_ARGUMENT for bad options, FAILED_PRECONDITION for a backend that
  // this CPU lacks, INTERNAL if the test fails, and RESOURCE_EXHAUSTED if the
  // system refuses a thread.
  static absl::StatusOr<Context> Create(const ContextOptions& options = {});

  // Returns the name of the backend in use, which is never "auto".
  std::string backend() const;

 private:
  friend class Internals;
  struct State;

  explicit Context(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace isosign::api

#endif  // ISOSIGN_CONTEXT_H_
