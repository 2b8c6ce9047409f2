// `isosign sidh`: one party's steps of a key exchange, on files.

#include "core/schemes/sidh/sidh.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"

namespace isosign::cli {
namespace {

absl::StatusOr<const Sidh*> FindParty(const Arguments& args) {
  ISOSIGN_RETURN_IF_ERROR(CheckAllowed(Sidh::info(), args.allow_broken));
  return Sidh::Find(args.prime,
                    args.side == "alice" ? Side::kAlice : Side::kBob);
}

// Reads a file of `size` bytes with ReadFile or ReadSecret.
template <class Data>
absl::StatusOr<Data> ReadExactly(
    absl::StatusOr<Data> (*read)(const std::string&, size_t),
    const std::string& path, size_t size, const std::string& what) {
  ISOSIGN_ASSIGN_OR_RETURN(Data data, read(path, size));
  if (data.size() == size) return data;
  return InFile(path,
                absl::InvalidArgumentError(absl::StrCat(
                    what, " has ", size, " raw bytes, but this has ",
                    data.size() > size ? "more" : absl::StrCat(data.size()))));
}

absl::StatusOr<Secret> ReadOwnSecret(const Arguments& args, const Sidh& party) {
  return ReadExactly(ReadSecret, args.secret, party.secret_size(),
                     absl::StrCat(args.side, "'s ", args.prime, " secret"));
}

absl::StatusOr<Bytes> ReadPeerKey(const Arguments& args, const Sidh& party) {
  return ReadExactly(ReadFile, args.peer, party.public_key_size(),
                     absl::StrCat("a ", args.prime, " public key"));
}

template <class T>
absl::StatusOr<T> Compute(const Arguments& args, batch::Task<T> task) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto options, EngineOptionsOf(args));
  return batch::Engine(options).Run(std::move(task));
}

Report Wrote(const Arguments& args, const char* what, size_t size) {
  return About(
      Sidh::info(),
      {.lines = {absl::StrCat("Wrote ", args.side, "'s ", args.prime, " ", what,
                              ", ", size, " bytes, to ", OutputName(args.out))},
       .json = Json::Object({{"prime", args.prime},
                             {"side", args.side},
                             {"size", size},
                             {"out", args.out}})});
}

absl::StatusOr<Report> SaveSecret(const Arguments& args, const char* what,
                                  const Secret& secret, bool replace) {
  std::error_code ignored;
  const bool existed = args.out != kStandardStream &&
                       std::filesystem::is_regular_file(args.out, ignored);
  ISOSIGN_RETURN_IF_ERROR(WriteSecret(args.out, secret, replace));
  Report report = Wrote(args, what, secret.size());
  if (existed) report.warnings.push_back("replaced the file " + args.out);
  return report;
}

}  // namespace

absl::StatusOr<Report> SidhKeygen(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const Sidh* party, FindParty(args));
  return SaveSecret(args, "secret", party->MakeSecret(FreshEntropy()),
                    args.force);
}

absl::StatusOr<Report> SidhPublic(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const Sidh* party, FindParty(args));
  ISOSIGN_ASSIGN_OR_RETURN(Secret secret, ReadOwnSecret(args, *party));
  ISOSIGN_ASSIGN_OR_RETURN(const Bytes key,
                           Compute(args, party->PublicKey(std::move(secret))));
  ISOSIGN_RETURN_IF_ERROR(WriteBinary(args.out, key));
  return Wrote(args, "public key", key.size());
}

absl::StatusOr<Report> SidhAgree(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const Sidh* party, FindParty(args));
  ISOSIGN_ASSIGN_OR_RETURN(Secret secret, ReadOwnSecret(args, *party));
  ISOSIGN_ASSIGN_OR_RETURN(Bytes peer, ReadPeerKey(args, *party));
  ISOSIGN_ASSIGN_OR_RETURN(
      const Secret shared,
      Compute(args, party->Agree(std::move(secret), std::move(peer))));
  // Unlike a secret from keygen, an earlier result can be computed again.
  return SaveSecret(args, "shared j-invariant", shared, /*replace=*/true);
}

}  // namespace isosign::cli
