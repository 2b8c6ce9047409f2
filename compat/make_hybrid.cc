// MakeHybrid is the released name of MakeEd25519Hybrid.

#include "core/schemes/hybrid/hybrid.h"
#include "core/schemes/isopok/isopok.h"

namespace isosign {

std::unique_ptr<Algorithm> MakeHybrid(uint8_t id, const Algorithm& isopok) {
  return MakeEd25519Hybrid(id, isopok);
}

}  // namespace isosign
