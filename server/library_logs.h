// Sends what gRPC and protobuf have to say to the log, in its format.

#ifndef ISOSIGN_SERVER_LIBRARY_LOGS_H_
#define ISOSIGN_SERVER_LIBRARY_LOGS_H_

namespace isosign::server {

void CaptureLibraryLogs();

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_LIBRARY_LOGS_H_
