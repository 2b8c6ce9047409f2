#include "server/call/resources.h"

#include "server/base/log.h"

namespace isosign::server {

void ReportChange(const Resources& resources, const std::string& caller,
                  Change change, const Key& key, uint32_t version) {
  resources.store.ForgetUnusable(key);
  resources.metrics.RecordChange(change);
  Log(LogLevel::kInfo, "key_changed",
      {{"caller", caller},
       {"key", key.record().name},
       {"version", int64_t{version}},
       {"change", kChangeLabels[static_cast<int>(change)]}});
}

}  // namespace isosign::server
