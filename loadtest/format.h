// Numbers as people read them.

#ifndef ISOSIGN_LOADTEST_FORMAT_H_
#define ISOSIGN_LOADTEST_FORMAT_H_

#include <cstdint>
#include <string>

#include "loadtest/options.h"

namespace isosign::load {

// "12,345".
std::string Count(uint64_t count);
// Three significant digits, or all of the whole part: "0.0123", "1,234".
std::string Figure(double value);
// "0.85 ms", "12.3 ms" or "1.5 s".
std::string Time(Seconds time);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_FORMAT_H_
