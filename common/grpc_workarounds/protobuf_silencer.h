// Stops protobuf from logging while it parses untrusted bytes. It logs every
// string that is not UTF-8, although it also fails the parse.
//
// Needed by: every version. Protobuf 22 dropped LogSilencer, so from that
// version on this does nothing and the message appears.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_PROTOBUF_SILENCER_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_PROTOBUF_SILENCER_H_

#include <google/protobuf/stubs/common.h>

#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

namespace isosign {

// Silences protobuf's log for as long as it exists.
#if GOOGLE_PROTOBUF_VERSION < 4022000
using ProtobufSilencer = google::protobuf::LogSilencer;
#else
struct [[maybe_unused]] ProtobufSilencer {};
#endif

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_PROTOBUF_SILENCER_H_
