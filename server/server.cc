#include "server/server.h"

#include <atomic>
#include <filesystem>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/backends/self_test.h"
#include "core/base/status_macros.h"
#include "core/schemes/registry.h"
#include "server/address.h"
#include "server/algorithm_rules.h"
#include "server/folder.h"
#include "server/keystore/open.h"
#include "server/keystore/reaper.h"
#include "server/log.h"
#include "server/rpc/endpoint.h"
#include "server/rpc/handlers.h"

namespace isosign::server {
namespace {

// gRPC may keep the credentials for a moment after the server has gone.
TlsObserver ReportTls(const std::weak_ptr<Metrics>& metrics) {
  return {
      .on_load =
          [metrics](const absl::StatusOr<absl::Time>& expiry) {
            if (const auto live = metrics.lock()) live->RecordTlsLoad(expiry);
            if (expiry.ok()) {
              Log(LogLevel::kInfo, "tls_loaded",
                  {{"expires",
                    absl::FormatTime(*expiry, absl::UTCTimeZone())}});
            } else {
              Log(LogLevel::kError, "tls_reload_failed",
                  {{"message", absl::StrCat(expiry.status().message(),
                                            "; the old certificates stay")}});
            }
          },
      .on_rejection =
          [metrics](const TlsRejection& rejection) {
            if (const auto live = metrics.lock()) {
              live->RecordTlsRejection(rejection.kind);
            }
            LogThrottled(
                LogLevel::kWarning, "tls_rejected",
                {{"reason", rejection.kind}, {"message", rejection.message}});
          },
  };
}

}  // namespace

// Each part may use those above it, and is destroyed before them.
struct Server::Parts {
  explicit Parts(Options given)
      : options(std::move(given)),
        request_memory(options.request_memory_mib << 20,
                       Refuse(RefusalReason::kMemory,
                              "the server holds too many requests "
                              "(--request-memory)")),
        open_proofs(options.max_open_proofs,
                    Refuse(RefusalReason::kProofs,
                           "too many proofs are open (--max-open-proofs)")) {}

  // `trusted` says whether all who can connect may do all, if no file says.
  absl::Status LoadPolicy(bool trusted) {
    if (!options.policy_file.empty()) {
      return policy.emplace(Policy()).Follow(
          options.policy_file,
          [this](bool ok) { metrics->RecordPolicyLoad(ok); });
    }
    policy.emplace(trusted ? Policy::AllowingAll() : Policy());
    return absl::OkStatus();
  }

  absl::Status OpenAuditLog() {
    if (options.audit_log.empty()) return absl::OkStatus();
    const auto folder = std::filesystem::path(options.audit_log).parent_path();
    if (!folder.empty()) {
      ISOSIGN_RETURN_IF_ERROR(MakePrivateFolder(folder, "--audit-log"));
    }
    const AuditFile file{options.audit_log, options.audit_log_mib << 20,
                         options.audit_log_files};
    ISOSIGN_RETURN_IF_ERROR(file.Append("", /*sync=*/false));
    audit = std::make_unique<AuditLog>(file, [this](size_t lines, bool ok) {
      metrics->RecordAuditLines(lines, ok);
    });
    return absl::OkStatus();
  }

  absl::Status OpenKeyring() {
    ISOSIGN_ASSIGN_OR_RETURN(vault, OpenVault(options));
    keyring.emplace(
        *vault, /*shared=*/!options.database.empty(), options.key_cache_size,
        [this](LoadKind kind) { metrics->RecordKeyLoad(kind); },
        [this](bool up) { metrics->RecordStoreUp(up); });
    return keyring->CheckServing();
  }

  void StartReaper() {
    reaper.emplace(*vault, audit.get(),
                   [this](const Key& key, uint32_t version) {
                     ReportChange(*resources, kServerItself, Change::kDestroyed,
                                  key, version);
                   });
  }

  void StartEngine() {
    options.engine.calibrate = AlgorithmPrimes();
    options.engine.on_batch = [this](const batch::BatchReport& batch) {
      metrics->RecordBatch(batch);
    };
    engine.emplace(options.engine);
    metrics->Observe(*engine, batching(), request_memory);
  }

  const char* batching() const {
    return kBatchingNames[static_cast<int>(options.engine.batching)];
  }

  Options options;
  std::optional<AlgorithmRules> algorithm_rules;
  std::string address;
  Budget request_memory;
  Budget open_proofs;
  std::atomic<size_t> open_calls = 0;
  std::optional<batch::Engine> engine;
  // Below the engine because scrapes read it. The engine reports only on jobs,
  // and those end with the endpoint.
  std::shared_ptr<Metrics> metrics = std::make_shared<Metrics>();
  std::optional<LivePolicy> policy;
  std::unique_ptr<AuditLog> audit;
  std::unique_ptr<Vault> vault;
  std::optional<Keyring> keyring;
  StoragePool storage{StorageThreads(options)};
  std::optional<Resources> resources;
  std::optional<Reaper> reaper;
  std::unique_ptr<Endpoint> endpoint;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Options given) {
  auto parts = std::make_unique<Parts>(std::move(given));
  Options& options = parts->options;

  // All but the store's settings are checked before a file is made.
  ISOSIGN_ASSIGN_OR_RETURN(options.engine.backend,
                           FindBackend(options.backend));
  ISOSIGN_ASSIGN_OR_RETURN(parts->algorithm_rules,
                           AlgorithmRules::FromOptions(options));
  ISOSIGN_ASSIGN_OR_RETURN(const ListenAddress listen,
                           CheckListenAddress("--listen", options.listen));
  const bool exposed = !listen.loopback && options.tls.empty();
  if (exposed && !options.insecure) {
    return absl::FailedPreconditionError(absl::StrCat(
        options.listen,
        " is beyond loopback, which needs mutual TLS (--tls-cert, --tls-key "
        "and --tls-ca); --insecure lets anyone who can connect use every key"));
  }
  std::optional<ListenAddress> metrics_listen;
  if (options.metrics_listen != "off") {
    ISOSIGN_ASSIGN_OR_RETURN(
        metrics_listen,
        CheckListenAddress("--metrics-listen", options.metrics_listen));
  }
  ISOSIGN_ASSIGN_OR_RETURN(
      const auto credentials,
      MakeServerCredentials(options.tls, ReportTls(parts->metrics)));
  const bool trusted = listen.loopback || exposed;
  ISOSIGN_RETURN_IF_ERROR(parts->LoadPolicy(trusted));
  for (const Prime* prime : AlgorithmPrimes()) {
    ISOSIGN_RETURN_IF_ERROR(SelfTest(*options.engine.backend, *prime));
  }

  ISOSIGN_RETURN_IF_ERROR(parts->OpenAuditLog());
  ISOSIGN_RETURN_IF_ERROR(parts->OpenKeyring());
  parts->StartEngine();
  std::string metrics_address = options.metrics_listen;
  if (metrics_listen) {
    ISOSIGN_ASSIGN_OR_RETURN(const int port,
                             parts->metrics->Listen(options.metrics_listen));
    metrics_address = absl::StrCat(metrics_listen->host, ":", port);
  }
  parts->resources.emplace(Resources{
      options, *parts->algorithm_rules, *parts->engine, parts->storage,
      *parts->keyring, *parts->policy, parts->audit.get(), *parts->metrics,
      parts->request_memory, parts->open_proofs, parts->open_calls});
  ISOSIGN_ASSIGN_OR_RETURN(parts->endpoint,
                           Endpoint::Open(*parts->resources, credentials));
  parts->address = absl::StrCat(listen.host, ":", parts->endpoint->port());
  parts->StartReaper();

  if (exposed) {
    Log(LogLevel::kWarning, "insecure",
        {{"message", "no TLS: anyone who can connect may use every key"}});
  }
  if (options.policy_file.empty()) {
    Log(LogLevel::kWarning, "no_policy",
        {{"message", trusted ? "no --policy: every caller may do everything"
                             : "no --policy: every call is denied"}});
  }
  if (options.allow_broken) {
    Log(LogLevel::kWarning, "broken_allowed",
        {{"message",
          absl::StrCat("broken algorithms are enabled: ", kSidhAttackNote)}});
  }
  if (parts->algorithm_rules->default_algorithm() == nullptr) {
    Log(LogLevel::kWarning, "no_default_algorithm",
        {{"message", absl::StrCat("--algorithms leaves out ",
                                  DefaultAlgorithm().info().name,
                                  ", and there is no --default-algorithm: each "
                                  "new key must name its algorithm")}});
  }
  Log(LogLevel::kInfo, "listening",
      {{"address", parts->address},
       {"metrics_address", metrics_address},
       {"tls", options.tls.empty() ? "off" : "mutual"},
       {"store", options.database.empty() ? "sqlite" : "postgresql"},
       {"data_dir", options.data_dir},
       {"backend", parts->engine->backend().name},
       {"batching", parts->batching()},
       {"workers", int64_t{parts->engine->workers()}},
       {"version", ISOSIGN_VERSION}});
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Server::~Server() = default;

void Server::Stop() {
  parts_->endpoint.reset();
  parts_->reaper.reset();
  parts_->keyring.reset();
  parts_->vault.reset();
}

const std::string& Server::address() const { return parts_->address; }

std::string Server::MetricsText() const { return parts_->metrics->Text(); }

size_t Server::open_proofs() const { return parts_->open_proofs.lent(); }

}  // namespace isosign::server
