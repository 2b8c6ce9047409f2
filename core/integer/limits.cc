#include "core/integer/limits.h"

#include "core/base/declassify.h"
#include "core/integer/words.h"

namespace isosign::integer {

bool Limits::Allow(std::string_view name, uint64_t used, int limit) const {
  if (observer_ && !observer_(name, used, limit)) return false;
  // Declassifying is safe: the answer is almost always yes, and after a no,
  // everything that led to it is discarded.
  return Declassified(words::IsBelow(limit, used)) == 0;
}

bool Limits::Narrow(std::string_view name, Int& value, int bits) const {
  if (!Allow(name, BitLength(value), bits)) return false;
  value = value.Narrow(bits);
  return true;
}

bool Rejects(uint64_t failed) { return Declassified(failed) != 0; }

}  // namespace isosign::integer
