// isopok's hybrid, under the name that isopok.h has released.

#include "core/schemes/hybrid/hybrid.h"
#include "core/schemes/isopok/isopok.h"

namespace isosign {

std::unique_ptr<Algorithm> MakeHybrid(uint8_t id, const Algorithm& isopok) {
  return MakeEd25519Hybrid(id, isopok);
}

}  // namespace isosign
