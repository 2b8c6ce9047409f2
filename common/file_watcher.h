// Follows text files that may change while the program runs.

#ifndef ISOSIGN_COMMON_FILE_WATCHER_H_
#define ISOSIGN_COMMON_FILE_WATCHER_H_

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "core/base/bytes.h"

namespace isosign {

// Makes every watcher in the process report its files at its next poll, changed
// or not.
void ReloadWatchedFiles();

// Reads its files twice a second, on a thread of its own. Destroying it waits
// for a call of `on_poll` that is under way.
class FileWatcher {
 public:
  // Is called after each poll that finds the files as the previous poll did,
  // since half of a file that is being written may well parse. `changed` says
  // whether they differ from those of the last call, or a reload was requested.
  using OnPoll = std::function<void(bool changed)>;

  // Reads the files, and waits for any that is a pipe. Make the watcher before
  // loading them, so that no change can fall in between.
  explicit FileWatcher(std::vector<std::string> paths);

  void Start(OnPoll on_poll);

 private:
  const std::vector<std::string> paths_;
  Bytes hash_;  // Of the files as they were last reported.
  std::jthread thread_;
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_FILE_WATCHER_H_
