// Has the server sign an order, and verifies it here with the public key.
//
//   backend HOST:PORT KEY [CERT KEY_FILE CA]

#include <iostream>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/trusted_key.h"
#include "core/base/status_macros.h"

namespace isosign {
namespace {

absl::Status TakeOrder(const ClientOptions& options, const std::string& name) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(options));
  v1::SignRequest sign;
  sign.set_key_name(name);
  sign.set_message("order 1");
  ISOSIGN_ASSIGN_OR_RETURN(const auto reply, client->Sign(sign));

  // A verifier that does not trust the server gets this ahead of time.
  v1::GetPublicKeyRequest all;
  all.set_key_name(name);
  all.set_all_versions(true);
  ISOSIGN_ASSIGN_OR_RETURN(const auto versions, client->GetPublicKeys(all));

  batch::Engine engine;
  ISOSIGN_ASSIGN_OR_RETURN(const auto key, TrustedKey::Load(engine, versions));
  for (const std::string order : {"order 1", "order 9"}) {
    ISOSIGN_ASSIGN_OR_RETURN(
        const Statement statement,
        Statement::FromMessage(key.algorithm().info(), AsBytes(order), {}));
    ISOSIGN_ASSIGN_OR_RETURN(const KeyVerdict result,
                             key.Verify(statement, AsBytes(reply.signature())));
    std::cout << order
              << (result.verdict.valid() ? ": valid\n" : ": invalid\n");
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace isosign

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() != 2 && args.size() != 5) {
    std::cerr << "Usage: backend HOST:PORT KEY [CERT KEY_FILE CA]\n";
    return 2;
  }
  isosign::ClientOptions options{.server = args[0]};
  if (args.size() == 5) {
    options.tls = {.cert = args[2], .key = args[3], .ca = args[4]};
  }
  const absl::Status status = isosign::TakeOrder(options, args[1]);
  if (!status.ok()) std::cerr << "backend: " << status << "\n";
  return status.ok() ? 0 : 2;
}
