add_library(isosign_core STATIC
  base/bytes.cc
  base/hash.cc
  base/random.cc
  base/secret.cc
  schemes/algorithm.cc
  schemes/chaum/chaum.cc
  schemes/chaum/hash_to_curve.cc
  schemes/envelope.cc
  schemes/info.cc
  schemes/registry.cc
  schemes/standard/ecdsa.cc
  schemes/standard/ed25519.cc
  schemes/standard/evp_algorithm.cc
  schemes/standard/ml_dsa.cc
  schemes/standard/p256.cc
  schemes/statement.cc
  schemes/undeniable.cc
)
target_include_directories(isosign_core PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(isosign_core PUBLIC
  absl::status absl::statusor absl::strings OpenSSL::Crypto Threads::Threads)
