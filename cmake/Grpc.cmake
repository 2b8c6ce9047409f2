# Finds gRPC and protobuf, and states the versions that are supported.
#
# Only gRPC 1.51.1 with protobuf 3.21.12 has been built and tested: that is what
# both Debian 12 and Debian 13 ship. Older versions are refused. Newer ones are
# allowed with a warning, since common/grpc_workarounds relies on details of
# 1.51. Its README lists what to check.

find_package(Protobuf 3.21 MODULE REQUIRED)
find_package(gRPC 1.51 CONFIG REQUIRED)

if(gRPC_VERSION VERSION_GREATER_EQUAL 1.52 OR
   Protobuf_VERSION VERSION_GREATER_EQUAL 3.22)
  message(WARNING
    "isosign is tested only with gRPC 1.51 and protobuf 3.21, but found gRPC "
    "${gRPC_VERSION} and protobuf ${Protobuf_VERSION}. "
    "See common/grpc_workarounds/README.md.")
endif()
