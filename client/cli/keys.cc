#include "client/cli/keys.h"

#include <google/protobuf/util/time_util.h>

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/report.h"
#include "client/cli/security_status.h"
#include "client/client.h"
#include "client/programs/files.h"
#include "client/programs/terminal.h"
#include "core/base/status_macros.h"
#include "core/formats/der_key.h"
#include "core/formats/jwk.h"
#include "core/schemes/registry.h"

namespace isosign::cli {
namespace {

// Formats a time as in RFC 3339, to the second.
std::string TimeText(google::protobuf::Timestamp time) {
  time.clear_nanos();
  return google::protobuf::util::TimeUtil::ToString(time);
}

const char* StateText(v1::VersionState state) {
  switch (state) {
    case v1::VERSION_STATE_ENABLED:
      return "enabled";
    case v1::VERSION_STATE_DISABLED:
      return "disabled";
    case v1::VERSION_STATE_DESTROY_SCHEDULED:
      return "destroy_scheduled";
    case v1::VERSION_STATE_DESTROYED:
      return "destroyed";
    default:
      return "unknown";
  }
}

Json Summary(const v1::Key& key) {
  return Json::object({{"key_name", key.name()},
                       {"current_version", key.current_version()},
                       {"create_time", TimeText(key.create_time())}});
}

absl::StatusOr<Report> Describe(const std::string& heading,
                                const absl::StatusOr<v1::Key>& key) {
  ISOSIGN_RETURN_IF_ERROR(key.status());
  programs::Rows rows = {
      {"VERSION", "STATE", "CREATED", "DESTROY TIME", "FINGERPRINT (SHA-256)"}};
  std::vector<Json> versions;
  std::vector<std::string> warnings;
  for (const v1::KeyVersion& version : key->versions()) {
    const char* state = StateText(version.state());
    const std::string created = TimeText(version.create_time());
    const bool has_destroy_time = version.has_destroy_time();
    const std::string destroyed =
        has_destroy_time ? TimeText(version.destroy_time()) : "-";
    const std::string fingerprint = Hex(AsBytes(version.fingerprint()));
    rows.push_back({absl::StrCat(version.version()), state, created, destroyed,
                    fingerprint});
    versions.push_back(Json::object(
        {{"key_version", version.version()},
         {"state", state},
         {"create_time", created},
         {"destroy_time", has_destroy_time ? Json(destroyed) : Json()},
         {"fingerprint", fingerprint}}));
    if (version.version() == key->current_version() &&
        version.state() != v1::VERSION_STATE_ENABLED) {
      warnings.emplace_back(
          "the current version is out of use, so signing fails unless it names "
          "another; `isosign key rotate` adds one");
    }
  }
  Report report{.lines = programs::Table(rows),
                .json = Summary(*key),
                .warnings = warnings};
  report.json["versions"] = versions;
  report.lines.insert(
      report.lines.begin(),
      absl::StrCat(heading, " ", key->name(), "; its current version is ",
                   key->current_version()));
  const auto security = SecurityOf(key->algorithm(), key->security_status());
  if (!security) return AboutUnknown(key->algorithm(), std::move(report));
  return About({.name = key->algorithm(), .security = *security},
               std::move(report));
}

absl::StatusOr<Report> ChangeVersion(
    const GlobalOptions& global, const KeyOptions& options, const char* done,
    decltype(&Client::EnableKeyVersion) change) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(global.client));
  return Describe(absl::StrCat(done, " version ", options.version, " of key"),
                  (*client.*change)(options.key_name, options.version, {}));
}

// Fetches one page if the options ask for that, and otherwise all the keys as
// one page.
absl::StatusOr<v1::ListKeysResponse> FetchKeys(const GlobalOptions& global,
                                               const ListKeysOptions& options) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(global.client));
  if (options.page_size != 0 || !options.page_token.empty()) {
    v1::ListKeysRequest request;
    request.set_page_size(options.page_size);
    request.set_page_token(options.page_token);
    return client->ListKeysPage(request);
  }
  ISOSIGN_ASSIGN_OR_RETURN(std::vector<v1::Key> keys, client->ListKeys());
  v1::ListKeysResponse all;
  for (v1::Key& key : keys) *all.add_keys() = std::move(key);
  return all;
}

// Returns warnings about versions that are out of use, for an exported key.
std::vector<std::string> WarningsAbout(const v1::GetPublicKeyResponse& reply) {
  const auto& omitted = reply.omitted_versions();
  if (!omitted.empty()) {
    return {absl::StrCat(
        "left out for being out of use: ",
        omitted.size() == 1 ? "version " : "versions ",
        absl::StrJoin(omitted, ", "),
        "; no verdict from this file covers them, and --version N writes one")};
  }
  const v1::PublicKey& key = reply.public_keys(0);
  if (key.state() == v1::VERSION_STATE_ENABLED) return {};
  return {absl::StrCat("version ", key.key_version(), " is out of use (",
                       StateText(key.state()),
                       "), but still verifies offline against this file")};
}

// Returns the key without its header. A standard key is parsed without its
// algorithm, which OpenSSL may lack.
absl::StatusOr<Bytes> BareKeyOf(ByteView encoded) {
  if (std::optional<Bytes> bare = BareKeyOfDer(encoded))
    return *std::move(bare);
  ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* algorithm, AlgorithmOfKey(encoded));
  return ToBareKey(*algorithm, encoded);
}

// Returns the text of a JSON Web Key Set.
absl::StatusOr<std::string> FormatJwks(const AlgorithmInfo& algorithm,
                                       const std::vector<PublicKey>& keys) {
  std::vector<Json> jwks;
  for (const PublicKey& key : keys) {
    ISOSIGN_ASSIGN_OR_RETURN(const std::string jwk,
                             FormatJwk(algorithm, key.encoded));
    jwks.push_back(Json::parse(jwk));
  }
  return Json::object({{"keys", jwks}}).dump(/*indent=*/2) + "\n";
}

// Writes the keys to --out in the form that --format names. Only PEM and JWKS
// have room for more than one.
absl::Status WritePublicKeys(const ExportOptions& options,
                             const AlgorithmInfo& algorithm,
                             const std::vector<PublicKey>& keys) {
  if (options.format == "pem") {
    ISOSIGN_ASSIGN_OR_RETURN(const std::string pem, FormatPem(keys));
    return programs::WriteText(options.out, pem);
  }
  if (options.format == "jwks") {
    ISOSIGN_ASSIGN_OR_RETURN(const std::string jwks,
                             FormatJwks(algorithm, keys));
    return programs::WriteText(options.out, jwks);
  }
  const Bytes& encoded = keys.front().encoded;
  if (options.format == "raw") {
    ISOSIGN_ASSIGN_OR_RETURN(const Bytes bare, BareKeyOf(encoded));
    return programs::WriteBinary(options.out, bare);
  }
  if (!IsDer(encoded)) {
    return absl::InvalidArgumentError(absl::StrCat(
        algorithm.name,
        " keys have no DER form; use --format pem or --format raw"));
  }
  return programs::WriteBinary(options.out, encoded);
}

}  // namespace

absl::StatusOr<Report> CreateKey(const GlobalOptions& global,
                                 const CreateKeyOptions& options) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(global.client));
  v1::CreateKeyRequest request;
  request.set_key_name(options.key_name);
  request.set_algorithm(options.algorithm);
  return Describe("Created key", client->CreateKey(request));
}

absl::StatusOr<Report> ListKeys(const GlobalOptions& global,
                                const ListKeysOptions& options) {
  ISOSIGN_ASSIGN_OR_RETURN(const v1::ListKeysResponse page,
                           FetchKeys(global, options));
  programs::Rows rows = {{"NAME", "ALGORITHM", "STATUS", "VERSION", "CREATED"}};
  std::vector<Json> items;
  for (const v1::Key& key : page.keys()) {
    const char* status = StatusText(key.algorithm(), key.security_status());
    rows.push_back({key.name(), key.algorithm(), status,
                    absl::StrCat(key.current_version()),
                    TimeText(key.create_time())});
    Json& item = items.emplace_back(Summary(key));
    item["algorithm"] = key.algorithm();
    item["security_status"] = status;
  }
  Report report{.lines = programs::Table(rows),
                .json = Json::object({{"keys", items}})};
  if (const std::string& token = page.next_page_token(); !token.empty()) {
    report.lines.push_back("For the next page, give --page-token=" + token);
    report.json["next_page_token"] = token;
  } else if (items.empty() && options.page_token.empty()) {
    report.lines = {"No keys; `isosign key create NAME` makes one."};
  }
  return report;
}

absl::StatusOr<Report> ShowKey(const GlobalOptions& global,
                               const KeyOptions& options) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(global.client));
  return Describe("Key", client->GetKey(options.key_name));
}

absl::StatusOr<Report> RotateKey(const GlobalOptions& global,
                                 const KeyOptions& options) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(global.client));
  v1::RotateKeyRequest request;
  request.set_key_name(options.key_name);
  request.set_expected_version(options.version);
  return Describe("Rotated key", client->RotateKey(request));
}

absl::StatusOr<Report> DisableVersion(const GlobalOptions& global,
                                      const KeyOptions& options) {
  return ChangeVersion(global, options, "Disabled", &Client::DisableKeyVersion);
}

absl::StatusOr<Report> EnableVersion(const GlobalOptions& global,
                                     const KeyOptions& options) {
  return ChangeVersion(global, options, "Enabled", &Client::EnableKeyVersion);
}

absl::StatusOr<Report> DestroyVersion(const GlobalOptions& global,
                                      const KeyOptions& options) {
  return ChangeVersion(global, options, "Scheduled the destruction of",
                       &Client::DestroyKeyVersion);
}

absl::StatusOr<Report> CancelDestruction(const GlobalOptions& global,
                                         const KeyOptions& options) {
  return ChangeVersion(global, options, "Cancelled the destruction of",
                       &Client::CancelDestruction);
}

absl::StatusOr<Report> ExportPublicKey(const GlobalOptions& global,
                                       const ExportOptions& options) {
  const bool is_jwks = options.format == "jwks";
  if (options.all_versions && options.format != "pem" && !is_jwks) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--format ", options.format,
        " holds one version, so --all needs --format pem or jwks"));
  }
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(global.client));
  v1::GetPublicKeyRequest request;
  request.set_key_name(options.key_name);
  request.set_key_version(options.version);
  request.set_all_versions(options.all_versions ||
                           (is_jwks && options.version == 0));
  ISOSIGN_ASSIGN_OR_RETURN(const auto reply, client->GetPublicKey(request));
  const std::vector<PublicKey> keys = PublicKeysOf(options.key_name, reply);
  const AlgorithmInfo* algorithm = AlgorithmInfoOfKey(keys.front().encoded);
  if (algorithm == nullptr)
    return AlgorithmOfKey(keys.front().encoded).status();
  ISOSIGN_RETURN_IF_ERROR(WritePublicKeys(options, *algorithm, keys));

  std::vector<Json> versions;
  versions.reserve(keys.size());
  for (const PublicKey& key : keys) {
    versions.push_back(
        Json::object({{"key_version", key.version},
                      {"fingerprint", Hex(Fingerprint(key.encoded))}}));
  }
  const auto& omitted = reply.omitted_versions();
  const std::string which = keys.size() == 1
                                ? absl::StrCat("version ", keys.front().version)
                                : absl::StrCat(keys.size(), " versions");
  return About(
      *algorithm,
      {.lines = {absl::StrCat("Wrote ", which, " of key ", options.key_name,
                              " to ", programs::OutputName(options.out))},
       .json =
           Json::object({{"key_name", options.key_name},
                         {"versions", versions},
                         {"omitted_versions",
                          std::vector<Json>(omitted.begin(), omitted.end())},
                         {"format", options.format},
                         {"out", options.out}}),
       .warnings = WarningsAbout(reply)});
}

}  // namespace isosign::cli
