// `isosign algorithms`, `health` and `key`.

#include <google/protobuf/util/time_util.h>

#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/report.h"
#include "client/cli/security_status.h"
#include "client/client.h"
#include "client/programs/files.h"
#include "client/programs/terminal.h"
#include "core/base/status_macros.h"
#include "core/formats/der_key.h"
#include "core/schemes/registry.h"

namespace isosign::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// RFC 3339, to the second.
std::string TimeText(google::protobuf::Timestamp time) {
  time.clear_nanos();
  return google::protobuf::util::TimeUtil::ToString(time);
}

const char* StatusText(const std::string& algorithm_name,
                       v1::SecurityStatus status) {
  const std::optional<Security> security = SecurityOf(algorithm_name, status);
  return security ? SecurityName(*security) : kUnknownStatus;
}

const char* EnabledText(const v1::Algorithm& algorithm) {
  if (!algorithm.enabled()) return "no";
  return algorithm.excluded() ? "no new keys" : "yes";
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
  Rows rows = {
      {"VERSION", "STATE", "CREATED", "DESTROY TIME", "FINGERPRINT (SHA-256)"}};
  std::vector<Json> versions;
  std::vector<std::string> warnings;
  for (const v1::KeyVersion& version : key->versions()) {
    const char* state = StateText(version.state());
    const std::string created = TimeText(version.create_time());
    const bool doomed = version.has_destroy_time();
    const std::string destroyed =
        doomed ? TimeText(version.destroy_time()) : "-";
    const std::string fingerprint = Hex(AsBytes(version.fingerprint()));
    rows.push_back({absl::StrCat(version.version()), state, created, destroyed,
                    fingerprint});
    versions.push_back(
        Json::object({{"key_version", version.version()},
                      {"state", state},
                      {"create_time", created},
                      {"destroy_time", doomed ? Json(destroyed) : Json()},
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
    const Arguments& args, const char* done,
    decltype(&Client::EnableKeyVersion) change) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  return Describe(absl::StrCat(done, " version ", args.version, " of key"),
                  (*client.*change)(args.key_name, args.version, {}));
}

// One page if the flags ask for that, and otherwise all as if they were one.
absl::StatusOr<v1::ListKeysResponse> FetchKeys(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  if (args.page_size != 0 || !args.page_token.empty()) {
    v1::ListKeysRequest request;
    request.set_page_size(args.page_size);
    request.set_page_token(args.page_token);
    return client->ListKeysPage(request);
  }
  ISOSIGN_ASSIGN_OR_RETURN(std::vector<v1::Key> keys, client->ListKeys());
  v1::ListKeysResponse all;
  for (v1::Key& key : keys) *all.add_keys() = std::move(key);
  return all;
}

// What someone who relies on the file should know.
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

// A standard key is taken apart without its algorithm, which OpenSSL may lack.
absl::StatusOr<Bytes> BareKeyOf(ByteView encoded) {
  if (std::optional<Bytes> bare = BareKeyOfDer(encoded))
    return *std::move(bare);
  ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* algorithm, AlgorithmOfKey(encoded));
  return ToBareKey(*algorithm, encoded);
}

// Writes the keys to --out in the form that --format names. Only PEM has room
// for more than one.
absl::Status WritePublicKeys(const Arguments& args,
                             const AlgorithmInfo& algorithm,
                             const std::vector<PublicKey>& keys) {
  if (args.key_format == "pem") {
    ISOSIGN_ASSIGN_OR_RETURN(const std::string pem, FormatPem(keys));
    return programs::WriteText(args.out, pem);
  }
  const Bytes& encoded = keys.front().encoded;
  if (args.key_format == "raw") {
    ISOSIGN_ASSIGN_OR_RETURN(const Bytes bare, BareKeyOf(encoded));
    return programs::WriteBinary(args.out, bare);
  }
  if (!IsDer(encoded)) {
    return absl::InvalidArgumentError(absl::StrCat(
        algorithm.name,
        " keys have no DER form; use --format pem or --format raw"));
  }
  return programs::WriteBinary(args.out, encoded);
}

// The first yes, or else the last answer within --wait.
absl::StatusOr<bool> AwaitServing(const Arguments& args) {
  constexpr std::chrono::milliseconds kPause{100};
  const auto end = std::chrono::steady_clock::now() + args.wait;
  while (true) {
    // A new client connects at once, where an old one would back off.
    ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
    absl::StatusOr<bool> serving = client->IsServing();
    if (serving.value_or(false) || std::chrono::steady_clock::now() >= end) {
      return serving;
    }
    std::this_thread::sleep_for(kPause);
  }
}

}  // namespace

absl::StatusOr<Report> ListAlgorithms(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  ISOSIGN_ASSIGN_OR_RETURN(const auto reply, client->ListAlgorithms());
  Rows rows = {{"ALGORITHM", "KIND", "STATUS", "ENABLED", "SIGNS", "CONTEXT",
                "KEY", "SIGNATURE"}};
  // Algorithms that share a note are named together under the table.
  std::vector<std::pair<std::string, std::vector<std::string>>> notes;
  std::vector<Json> items;
  for (const v1::Algorithm& algorithm : reply.algorithms()) {
    const AlgorithmInfo info = ToInfo(algorithm);
    const char* kind =
        info.kind == Kind::kUndeniable ? "undeniable" : "signature";
    const char* status = StatusText(info.name, algorithm.security_status());
    rows.push_back({info.name + (algorithm.is_default() ? " (default)" : ""),
                    kind, status, EnabledText(algorithm),
                    info.digest ? DigestName(*info.digest) : "message",
                    info.binds_context ? "yes" : "no",
                    absl::StrCat(info.max_public_key_size),
                    absl::StrCat(info.max_signature_size)});
    if (notes.empty() || notes.back().first != info.security_note) {
      notes.push_back({info.security_note, {}});
    }
    notes.back().second.push_back(info.name);
    items.push_back(Json::object({
        {"algorithm", info.name},
        {"kind", kind},
        {"security_status", status},
        {"security_note", info.security_note},
        {"enabled", algorithm.enabled()},
        {"excluded", algorithm.excluded()},
        {"is_default", algorithm.is_default()},
        {"digests", std::vector<Json>(algorithm.digests().begin(),
                                      algorithm.digests().end())},
        {"binds_context", info.binds_context},
        {"max_public_key_size", info.max_public_key_size},
        {"max_signature_size", info.max_signature_size},
    }));
  }
  Report report{.lines = programs::Table(rows),
                .json = Json::object({{"algorithms", items}})};
  report.lines.insert(
      report.lines.end(),
      {"", "Sizes are the largest, in bytes. None of this code is audited."});
  for (const auto& [note, names] : notes) {
    report.lines.push_back(
        absl::StrCat(absl::StrJoin(names, ", "), ": ", note, "."));
  }
  return report;
}

absl::StatusOr<Report> CheckHealth(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const bool serving, AwaitServing(args));
  return Report{.lines = {absl::StrCat(serving ? "SERVING: " : "NOT_SERVING: ",
                                       args.client.server)},
                .json = Json::object(
                    {{"server", args.client.server}, {"serving", serving}}),
                .holds = serving};
}

absl::StatusOr<Report> CreateKey(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  v1::CreateKeyRequest request;
  request.set_key_name(args.key_name);
  request.set_algorithm(args.algorithm);
  return Describe("Created key", client->CreateKey(request));
}

absl::StatusOr<Report> ListKeys(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const v1::ListKeysResponse page, FetchKeys(args));
  Rows rows = {{"NAME", "ALGORITHM", "STATUS", "VERSION", "CREATED"}};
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
  } else if (items.empty() && args.page_token.empty()) {
    report.lines = {"No keys; `isosign key create NAME` makes one."};
  }
  return report;
}

absl::StatusOr<Report> ShowKey(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  return Describe("Key", client->GetKey(args.key_name));
}

absl::StatusOr<Report> RotateKey(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  v1::RotateKeyRequest request;
  request.set_key_name(args.key_name);
  request.set_expected_version(args.version);
  return Describe("Rotated key", client->RotateKey(request));
}

absl::StatusOr<Report> DisableVersion(const Arguments& args) {
  return ChangeVersion(args, "Disabled", &Client::DisableKeyVersion);
}

absl::StatusOr<Report> EnableVersion(const Arguments& args) {
  return ChangeVersion(args, "Enabled", &Client::EnableKeyVersion);
}

absl::StatusOr<Report> DestroyVersion(const Arguments& args) {
  return ChangeVersion(args, "Scheduled the destruction of",
                       &Client::DestroyKeyVersion);
}

absl::StatusOr<Report> CancelDestruction(const Arguments& args) {
  return ChangeVersion(args, "Cancelled the destruction of",
                       &Client::CancelDestruction);
}

absl::StatusOr<Report> ExportPublicKey(const Arguments& args) {
  if (args.all_versions && args.key_format != "pem") {
    return absl::InvalidArgumentError(
        absl::StrCat("--format ", args.key_format,
                     " holds one version, so --all needs --format pem"));
  }
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  v1::GetPublicKeyRequest request;
  request.set_key_name(args.key_name);
  request.set_key_version(args.version);
  request.set_all_versions(args.all_versions);
  ISOSIGN_ASSIGN_OR_RETURN(const auto reply, client->GetPublicKey(request));
  const std::vector<PublicKey> keys = PublicKeysOf(args.key_name, reply);
  const AlgorithmInfo* algorithm = AlgorithmInfoOfKey(keys.front().encoded);
  if (algorithm == nullptr)
    return AlgorithmOfKey(keys.front().encoded).status();
  ISOSIGN_RETURN_IF_ERROR(WritePublicKeys(args, *algorithm, keys));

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
      {.lines = {absl::StrCat("Wrote ", which, " of key ", args.key_name,
                              " to ", programs::OutputName(args.out))},
       .json =
           Json::object({{"key_name", args.key_name},
                         {"versions", versions},
                         {"omitted_versions",
                          std::vector<Json>(omitted.begin(), omitted.end())},
                         {"format", args.key_format},
                         {"out", args.out}}),
       .warnings = WarningsAbout(reply)});
}

}  // namespace isosign::cli
