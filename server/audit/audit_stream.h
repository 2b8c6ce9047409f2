// Writes the audit log to a stream: standard output, a pipe, a socket or a
// terminal.

#ifndef ISOSIGN_SERVER_AUDIT_AUDIT_STREAM_H_
#define ISOSIGN_SERVER_AUDIT_AUDIT_STREAM_H_

#include <memory>
#include <string>

#include "server/audit/audit_sink.h"

namespace isosign::server {

// Returns whether `path` is "-", names an open descriptor, or is not a regular
// file.
bool IsStream(const std::string& path);

// Opens such a path once, and never rotates it. It waits up to 10 s for a FIFO
// to have a reader.
absl::StatusOr<std::unique_ptr<AuditSink>> OpenAuditStream(
    const std::string& path);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUDIT_AUDIT_STREAM_H_
