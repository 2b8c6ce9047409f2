set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")

# Compiles STEM.proto into `target`.
function(isosign_add_proto target stem)
  set(root "${CMAKE_CURRENT_SOURCE_DIR}")
  list(TRANSFORM ARGN PREPEND "${generated}/${stem}" OUTPUT_VARIABLE outputs)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I "${root}"
            "--cpp_out=${generated}" "--grpc_out=${generated}"
            "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>"
            "${root}/${stem}.proto"
    DEPENDS "${root}/${stem}.proto"
    VERBATIM)
  target_sources(${target} PRIVATE ${outputs})
endfunction()

add_library(isosign_proto STATIC)
set(messages .pb.h .pb.cc)
set(service ${messages} .grpc.pb.h .grpc.pb.cc)
isosign_add_proto(isosign_proto isosign/v1/algorithm ${messages})
isosign_add_proto(isosign_proto isosign/v1/key_service ${service})
isosign_add_proto(isosign_proto isosign/v1/signer_service ${service})
isosign_add_proto(isosign_proto isosign/v1/store_service ${service})
isosign_add_proto(isosign_proto isosign/v1/version_state ${messages})
isosign_add_proto(isosign_proto grpc/health/v1/health ${service})

target_include_directories(isosign_proto SYSTEM PUBLIC
  "$<BUILD_INTERFACE:${generated}>")
target_link_libraries(isosign_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)

# This is the server's alone. A program that links both our client and gRPC's own
# reflection would otherwise have two definitions of it.
add_library(isosign_reflection_proto STATIC)
isosign_add_proto(isosign_reflection_proto grpc/reflection/v1alpha/reflection ${messages})
target_link_libraries(isosign_reflection_proto PUBLIC isosign_proto)

# The generated files alone, for clang-tidy.
get_target_property(sources isosign_proto SOURCES)
get_target_property(reflection isosign_reflection_proto SOURCES)
add_custom_target(isosign_proto_sources DEPENDS ${sources} ${reflection})

# Most of a stub's compile time is gRPC's headers, so the stubs share one unit.
# The messages cannot: their static names clash.
get_target_property(stubs isosign_proto SOURCES)
list(FILTER stubs INCLUDE REGEX "\\.grpc\\.pb\\.cc$")
set_source_files_properties(${stubs} PROPERTIES UNITY_GROUP stubs)
set_target_properties(isosign_proto PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
