// `isosign sidh`: one party's steps of a key exchange, on files.

#include "core/schemes/sidh/sidh.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/report.h"
#include "client/programs/files.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "core/schemes/sidh/compressed.h"
#include "core/schemes/sidh/hybrid.h"

namespace isosign::cli {
namespace {

using Result = absl::StatusOr<Report>;

// Runs `use` on the party that the flags name. The three classes have the same
// methods.
template <class Use>
Result WithParty(const Arguments& args, Use use) {
  ISOSIGN_RETURN_IF_ERROR(CheckAllowed(Sidh::info(), args.allow_broken));
  const Side side = args.side == "alice" ? Side::kAlice : Side::kBob;
  const auto on = [&](const auto& party) {
    return party.ok() ? use(**party) : Result(party.status());
  };
  if (args.hybrid) return on(HybridSidh::Find(args.prime, side));
  if (args.compressed) return on(CompressedSidh::Find(args.prime, side));
  return on(Sidh::Find(args.prime, side));
}

const char* Form(const Arguments& args) {
  return args.hybrid ? "hybrid" : args.compressed ? "compressed" : "plain";
}

// Such as "bob's p751 hybrid public key".
std::string Name(const Arguments& args, const std::string& side,
                 const char* what) {
  std::string name = absl::StrCat(side, "'s ", args.prime, " ");
  if (args.hybrid || args.compressed) absl::StrAppend(&name, Form(args), " ");
  return name + what;
}

std::string PeerKeyName(const Arguments& args) {
  return Name(args, args.side == "alice" ? "bob" : "alice", "public key");
}

// `found` comes from a read that stops one byte after `size`.
std::string WrongSize(const std::string& name, size_t size, size_t found) {
  return absl::StrCat(name, " has ", size, " raw bytes, but this has ",
                      found > size ? "more" : absl::StrCat(found));
}

// Reads a file of `size` bytes with ReadFile or ReadSecret.
template <class Data>
absl::StatusOr<Data> ReadExactly(
    absl::StatusOr<Data> (*read)(const std::string&, size_t),
    const std::string& path, size_t size, const std::string& name) {
  ISOSIGN_ASSIGN_OR_RETURN(Data data, read(path, size));
  if (data.size() == size) return data;
  return programs::InFile(
      path, absl::InvalidArgumentError(WrongSize(name, size, data.size())));
}

absl::StatusOr<Secret> ReadOwnSecret(const Arguments& args, size_t size) {
  return ReadExactly(programs::ReadSecret, args.secret, size,
                     Name(args, args.side, "secret"));
}

template <class T>
absl::StatusOr<T> Compute(const Arguments& args, batch::Task<T> task) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto options, EngineOptionsOf(args));
  return batch::Engine(options).Run(std::move(task));
}

Report Say(const Arguments& args, const std::string& line) {
  return About(Sidh::info(), {.lines = {line},
                              .json = Json::object({{"prime", args.prime},
                                                    {"side", args.side},
                                                    {"form", Form(args)}})});
}

Report Wrote(const Arguments& args, const char* what, size_t size) {
  Report report =
      Say(args, absl::StrCat("Wrote ", Name(args, args.side, what), ", ", size,
                             " bytes, to ", programs::OutputName(args.out)));
  report.json["size"] = size;
  report.json["out"] = args.out;
  return report;
}

Report Judged(const Arguments& args, const Verdict& verdict) {
  Report report = Say(args, absl::StrCat(verdict.valid() ? "VALID" : "INVALID",
                                         " as ", PeerKeyName(args)));
  report.holds = verdict.valid();
  report.json["verdict"] = verdict.valid() ? "valid" : "invalid";
  report.json["reason"] = verdict.reason();
  if (!verdict.valid()) report.lines.push_back("  " + verdict.reason());
  return report;
}

Result SaveSecret(const Arguments& args, const char* what, const Secret& secret,
                  bool replace) {
  const bool existed = programs::WouldReplace(args.out);
  ISOSIGN_RETURN_IF_ERROR(programs::WriteSecret(args.out, secret, replace));
  Report report = Wrote(args, what, secret.size());
  if (existed) report.warnings.push_back("replaced the file " + args.out);
  return report;
}

}  // namespace

Result SidhKeygen(const Arguments& args) {
  return WithParty(args, [&](const auto& party) {
    return SaveSecret(args, "secret", party.MakeSecret(FreshEntropy()),
                      args.force);
  });
}

Result SidhPublic(const Arguments& args) {
  return WithParty(args, [&](const auto& party) -> Result {
    ISOSIGN_ASSIGN_OR_RETURN(Secret secret,
                             ReadOwnSecret(args, party.secret_size()));
    ISOSIGN_ASSIGN_OR_RETURN(const Bytes key,
                             Compute(args, party.PublicKey(std::move(secret))));
    ISOSIGN_RETURN_IF_ERROR(programs::WriteBinary(args.out, key));
    return Wrote(args, "public key", key.size());
  });
}

Result SidhValidate(const Arguments& args) {
  return WithParty(args, [&](const auto& party) -> Result {
    const size_t size = party.peer_public_key_size();
    ISOSIGN_ASSIGN_OR_RETURN(Bytes peer, programs::ReadFile(args.peer, size));
    if (peer.size() != size) {
      return Judged(args, Verdict::Invalid(
                              WrongSize(PeerKeyName(args), size, peer.size())));
    }
    ISOSIGN_ASSIGN_OR_RETURN(const Verdict verdict,
                             Compute(args, party.Validate(std::move(peer))));
    return Judged(args, verdict);
  });
}

Result SidhAgree(const Arguments& args) {
  return WithParty(args, [&](const auto& party) -> Result {
    ISOSIGN_ASSIGN_OR_RETURN(Secret secret,
                             ReadOwnSecret(args, party.secret_size()));
    ISOSIGN_ASSIGN_OR_RETURN(
        Bytes peer,
        ReadExactly(programs::ReadFile, args.peer, party.peer_public_key_size(),
                    PeerKeyName(args)));
    const Validation validation =
        args.skip_validation ? Validation::kSkip : Validation::kValidate;
    ISOSIGN_ASSIGN_OR_RETURN(
        const Secret shared,
        Compute(args,
                party.Agree(std::move(secret), std::move(peer), validation)));
    // Unlike a secret from keygen, an earlier result can be computed again.
    return SaveSecret(args,
                      args.hybrid ? "shared secret" : "shared j-invariant",
                      shared, /*replace=*/true);
  });
}

}  // namespace isosign::cli
