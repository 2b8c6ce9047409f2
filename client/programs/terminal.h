// Prints text for people, and defines the exit codes of isosign and
// isosign-load.

#ifndef ISOSIGN_CLIENT_PROGRAMS_TERMINAL_H_
#define ISOSIGN_CLIENT_PROGRAMS_TERMINAL_H_

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace isosign::programs {

// The exit codes: a positive result, a negative one such as "invalid", and an
// error that left no result.
inline constexpr int kExitYes = 0;
inline constexpr int kExitNo = 1;
inline constexpr int kExitNoVerdict = 2;

// Returns a count with its noun, as in "1 key" and "2 keys".
std::string Counted(uint64_t count, const char* noun);

// Prints a line with its control characters escaped, so that a server, a PEM
// label or a file name cannot forge a line or control the terminal. A null
// stream prints nothing.
void PrintLine(FILE* stream, const std::string& text);

// The cells of a table, row by row.
using Rows = std::vector<std::vector<std::string>>;

// Returns a line for each row, with the columns aligned.
std::vector<std::string> Table(const Rows& rows);

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_TERMINAL_H_
