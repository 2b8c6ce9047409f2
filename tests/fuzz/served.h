// A server in the fuzzer's process, on loopback, with a few keys.

#ifndef ISOSIGN_TESTS_FUZZ_SERVED_H_
#define ISOSIGN_TESTS_FUZZ_SERVED_H_

#include <memory>

#include "client/client.h"
#include "tests/server/test_server.h"

namespace isosign::testing {

// Each key is named after its algorithm, and has two versions.
struct Served {
  static Served& Get() {
    static Served served;
    return served;
  }

  Served() {
    for (const char* name : {"ed25519", "ecdsa-p256", "chaum-p256"}) {
      v1::CreateKeyRequest create;
      create.set_key_name(name);
      create.set_algorithm(name);
      client->CreateKey(create).value();
      v1::RotateKeyRequest rotate;
      rotate.set_key_name(name);
      client->RotateKey(rotate).value();
    }
  }

  v1::SignResponse Sign(const char* key_name) const {
    v1::SignRequest request;
    request.set_key_name(key_name);
    request.set_message("signed");
    return client->Sign(request).value();
  }

  server::TestServer server{
      [](server::Options& options) { options.allow_broken = false; }};
  const std::unique_ptr<Client> client =
      Client::Create({.server = server.address()}).value();
};

// What may end a call because of the request, and not of a fault of ours.
inline bool IsTheCallersFault(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
         absl::IsFailedPrecondition(status) || absl::IsAlreadyExists(status) ||
         absl::IsAborted(status);
}

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_FUZZ_SERVED_H_
