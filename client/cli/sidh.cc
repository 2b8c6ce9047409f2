#include "client/cli/sidh.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/report.h"
#include "client/programs/files.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "core/schemes/sidh/compressed.h"
#include "core/schemes/sidh/hybrid.h"
#include "core/schemes/sidh/sidh.h"

namespace isosign::cli {
namespace {

using Result = absl::StatusOr<Report>;

// Runs `use` on the party that the flags name. The three classes have the same
// methods.
template <class Use>
Result WithParty(const GlobalOptions& global, const SidhOptions& options,
                 Use use) {
  ISOSIGN_RETURN_IF_ERROR(CheckAllowed(Sidh::info(), global.allow_broken));
  const Side side = options.side == "alice" ? Side::kAlice : Side::kBob;
  const auto on = [&](const auto& party) {
    return party.ok() ? use(**party) : Result(party.status());
  };
  if (options.hybrid) return on(HybridSidh::Find(options.prime, side));
  if (options.compressed) return on(CompressedSidh::Find(options.prime, side));
  return on(Sidh::Find(options.prime, side));
}

const char* Form(const SidhOptions& options) {
  return options.hybrid       ? "hybrid"
         : options.compressed ? "compressed"
                              : "plain";
}

// Returns a name for messages, such as "bob's p751 hybrid public key".
std::string Name(const SidhOptions& options, const std::string& side,
                 const char* what) {
  std::string name = absl::StrCat(side, "'s ", options.prime, " ");
  if (options.hybrid || options.compressed)
    absl::StrAppend(&name, Form(options), " ");
  return name + what;
}

std::string PeerKeyName(const SidhOptions& options) {
  return Name(options, options.side == "alice" ? "bob" : "alice", "public key");
}

// Describes a file of the wrong size. `found` comes from a read that stops one
// byte after `size`.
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

absl::StatusOr<Secret> ReadOwnSecret(const SidhOptions& options, size_t size) {
  return ReadExactly(programs::ReadSecret, options.secret, size,
                     Name(options, options.side, "secret"));
}

template <class T>
absl::StatusOr<T> Compute(const GlobalOptions& global, batch::Task<T> task) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto engine_options, EngineOptionsOf(global));
  return batch::Engine(engine_options).Run(std::move(task));
}

Report BasicReport(const SidhOptions& options, const std::string& line) {
  return About(Sidh::info(), {.lines = {line},
                              .json = Json::object({{"prime", options.prime},
                                                    {"side", options.side},
                                                    {"form", Form(options)}})});
}

Report WrittenReport(const SidhOptions& options, const char* what,
                     size_t size) {
  Report report = BasicReport(
      options,
      absl::StrCat("Wrote ", Name(options, options.side, what), ", ", size,
                   " bytes, to ", programs::OutputName(options.out)));
  report.json["size"] = size;
  report.json["out"] = options.out;
  return report;
}

Report ValidationReport(const SidhOptions& options, const Verdict& verdict) {
  Report report =
      BasicReport(options, absl::StrCat(verdict.valid() ? "VALID" : "INVALID",
                                        " as ", PeerKeyName(options)));
  report.holds = verdict.valid();
  report.json["verdict"] = verdict.valid() ? "valid" : "invalid";
  report.json["reason"] = verdict.reason();
  if (!verdict.valid()) report.lines.push_back("  " + verdict.reason());
  return report;
}

Result SaveSecret(const SidhOptions& options, const char* what,
                  const Secret& secret, bool replace) {
  const bool existed = programs::WouldReplace(options.out);
  ISOSIGN_RETURN_IF_ERROR(programs::WriteSecret(options.out, secret, replace));
  Report report = WrittenReport(options, what, secret.size());
  if (existed) report.warnings.push_back("replaced the file " + options.out);
  return report;
}

}  // namespace

Result SidhKeygen(const GlobalOptions& global, const SidhOptions& options) {
  return WithParty(global, options, [&](const auto& party) {
    return SaveSecret(options, "secret", party.MakeSecret(FreshEntropy()),
                      options.force);
  });
}

Result SidhPublic(const GlobalOptions& global, const SidhOptions& options) {
  return WithParty(global, options, [&](const auto& party) -> Result {
    ISOSIGN_ASSIGN_OR_RETURN(Secret secret,
                             ReadOwnSecret(options, party.secret_size()));
    ISOSIGN_ASSIGN_OR_RETURN(
        const Bytes key, Compute(global, party.PublicKey(std::move(secret))));
    ISOSIGN_RETURN_IF_ERROR(programs::WriteBinary(options.out, key));
    return WrittenReport(options, "public key", key.size());
  });
}

Result SidhValidate(const GlobalOptions& global, const SidhOptions& options) {
  return WithParty(global, options, [&](const auto& party) -> Result {
    const size_t size = party.peer_public_key_size();
    ISOSIGN_ASSIGN_OR_RETURN(Bytes peer,
                             programs::ReadFile(options.peer, size));
    if (peer.size() != size) {
      return ValidationReport(
          options,
          Verdict::Invalid(WrongSize(PeerKeyName(options), size, peer.size())));
    }
    ISOSIGN_ASSIGN_OR_RETURN(const Verdict verdict,
                             Compute(global, party.Validate(std::move(peer))));
    return ValidationReport(options, verdict);
  });
}

Result SidhAgree(const GlobalOptions& global, const SidhOptions& options) {
  return WithParty(global, options, [&](const auto& party) -> Result {
    ISOSIGN_ASSIGN_OR_RETURN(Secret secret,
                             ReadOwnSecret(options, party.secret_size()));
    ISOSIGN_ASSIGN_OR_RETURN(
        Bytes peer,
        ReadExactly(programs::ReadFile, options.peer,
                    party.peer_public_key_size(), PeerKeyName(options)));
    const Validation validation =
        options.skip_validation ? Validation::kSkip : Validation::kValidate;
    ISOSIGN_ASSIGN_OR_RETURN(
        const Secret shared,
        Compute(global,
                party.Agree(std::move(secret), std::move(peer), validation)));
    // Unlike a secret from keygen, an earlier result can be computed again.
    return SaveSecret(options,
                      options.hybrid ? "shared secret" : "shared j-invariant",
                      shared, /*replace=*/true);
  });
}

}  // namespace isosign::cli
