// Recognises paths that stand for a stream which the program was started with:
// "-", /dev/stdout, /dev/fd/3, a link to one of those, or the file that the
// shell has already opened as standard output. They all behave alike.

#ifndef ISOSIGN_CLIENT_PROGRAMS_STREAMS_H_
#define ISOSIGN_CLIENT_PROGRAMS_STREAMS_H_

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace isosign::programs {

inline constexpr char kStandardStream[] = "-";

// These return the descriptor to use in place of opening `path`, if it stands
// for a stream.
std::optional<int> InputStreamOf(const std::string& path);
std::optional<int> OutputStreamOf(const std::string& path);

// Returns whether the program was started with `descriptor` open for `access`,
// which is O_RDONLY or O_WRONLY. If not, a library may later open something
// else under that number.
bool IsInherited(int descriptor, int access);

// Returns whether reading one of the paths would use up the other.
bool ShareInputStream(const std::string& first, const std::string& second);

// Returns whether what is written to `path` goes where `descriptor` does.
bool WritesTo(const std::string& path, int descriptor);

// The streams on which a program may print without corrupting the data that it
// writes. Each is the other standard stream if its own carries data, and null
// if both do.
struct Console {
  FILE* results = stdout;
  FILE* messages = stderr;
};

// Returns the console for a program that writes its data to `outputs`. Empty
// paths are ignored.
Console ConsoleBeside(const std::vector<std::string>& outputs);

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_STREAMS_H_
