#include "core/base/declassify.h"

namespace isosign {

void Declassify(const void* /*data*/, size_t /*size*/) {}

}  // namespace isosign
