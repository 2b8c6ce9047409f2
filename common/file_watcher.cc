#include "common/file_watcher.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <utility>

#include "common/sleep.h"
#include "common/text_file.h"
#include "core/base/hash.h"

namespace isosign {
namespace {

constexpr std::chrono::milliseconds kPeriod{500};

std::atomic<uint64_t> reloads = 0;

// A hash, so that the watcher keeps no copy of a private key.
Bytes HashFiles(const std::vector<std::string>& paths,
                absl::StatusOr<Secret> (*read)(const std::string&)) {
  Xof hash("watcher", "files");
  for (const std::string& path : paths) {
    const absl::StatusOr<Secret> text = read(path);
    hash.Add(AsBytes(text.status().ToString())).Add(text.value_or(Secret()));
  }
  return hash.Finish(32);
}

}  // namespace

void ReloadWatchedFiles() { ++reloads; }

FileWatcher::FileWatcher(std::vector<std::string> paths)
    : paths_(std::move(paths)), hash_(HashFiles(paths_, ReadTextFile)) {}

void FileWatcher::Start(OnPoll on_poll) {
  thread_ = std::jthread(
      [this, on_poll = std::move(on_poll),
       answered = reloads.load()](const std::stop_token& stop) mutable {
        Bytes previous = hash_;
        while (SleepUnlessStopped(stop, kPeriod)) {
          const uint64_t asked = reloads;
          const bool forced = std::exchange(answered, asked) != asked;
          const Bytes hash = HashFiles(paths_, RereadTextFile);
          const bool is_stable = std::exchange(previous, hash) == hash;
          if (is_stable || forced)
            on_poll(std::exchange(hash_, hash) != hash || forced);
        }
      });
}

}  // namespace isosign
