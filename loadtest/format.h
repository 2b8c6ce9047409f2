// Formats numbers for people to read.

#ifndef ISOSIGN_LOADTEST_FORMAT_H_
#define ISOSIGN_LOADTEST_FORMAT_H_

#include <cstdint>
#include <string>

#include "loadtest/options.h"

namespace isosign::load {

// Formats a count with thousands separators, as in "12,345".
std::string Count(uint64_t count);
// Formats a number to three significant digits, or with all of its whole part,
// as in "0.0123" and "1,234".
std::string Figure(double value);
// Formats a duration, as in "0.85 ms", "12.3 ms" and "1.5 s".
std::string Time(Seconds time);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_FORMAT_H_
