// Text for people, and the exit codes, which isosign-load shares.

#ifndef ISOSIGN_CLIENT_PROGRAMS_TERMINAL_H_
#define ISOSIGN_CLIENT_PROGRAMS_TERMINAL_H_

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace isosign::programs {

inline constexpr int kExitYes = 0;
inline constexpr int kExitNo = 1;
inline constexpr int kExitNoVerdict = 2;

// "1 key" or "2 keys".
std::string Counted(uint64_t count, const char* noun);

// Escapes control characters: a server, a PEM label or a file name must not be
// able to forge a line or steer the terminal. A null stream prints nothing.
void PrintLine(FILE* stream, const std::string& text);

// The cells of a table, row by row.
using Rows = std::vector<std::vector<std::string>>;

// Returns a line for each row, with the columns aligned.
std::vector<std::string> Table(const Rows& rows);

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_TERMINAL_H_
