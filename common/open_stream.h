// Recognizes paths that name a stream which the process already has open.

#ifndef ISOSIGN_COMMON_OPEN_STREAM_H_
#define ISOSIGN_COMMON_OPEN_STREAM_H_

#include <optional>
#include <string>

namespace isosign {

// Returns the descriptor that `path` names, if it names one: /dev/stdout,
// /dev/fd/3, /proc/self/fd/1, or a symbolic link to any of those.
//
// Use that descriptor in place of the path. Opening the path again fails for a
// socket and for another user's pipe, and loses the position in a file.
std::optional<int> DescriptorNamedBy(const std::string& path);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_OPEN_STREAM_H_
