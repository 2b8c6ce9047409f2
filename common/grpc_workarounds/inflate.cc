#include "common/grpc_workarounds/inflate.h"

#include <dlfcn.h>
#include <zlib.h>

#include <atomic>
#include <cstdint>

namespace isosign {
namespace {

std::atomic<size_t> limit = SIZE_MAX;

}  // namespace

void LimitInflation(size_t size) { limit = size; }

}  // namespace isosign

// The dynamic linker gives gRPC this in place of zlib's own.
extern "C" int inflate(z_streamp strm, int flush) {
  static const auto original =
      reinterpret_cast<decltype(&inflate)>(dlsym(RTLD_NEXT, "inflate"));
  if (strm->total_out <= isosign::limit) return original(strm, flush);
  strm->avail_in = 0;
  return Z_STREAM_END;
}
