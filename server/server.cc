#include "server/server.h"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/grpc_workarounds/library_logs.h"
#include "core/backends/make_context.h"
#include "core/base/status_macros.h"
#include "core/schemes/registry.h"
#include "server/base/log.h"
#include "server/call/resources.h"
#include "server/config/algorithm_rules.h"
#include "server/maintenance/loss_monitor.h"
#include "server/maintenance/reaper.h"
#include "server/metrics/metrics_port.h"
#include "server/open_store.h"
#include "server/rpc/endpoint.h"

namespace isosign::server {
namespace {

void LogLibraryMessage(const char* library, bool is_error,
                       const std::string& message) {
  LogThrottled(is_error ? LogLevel::kWarning : LogLevel::kDebug, library,
               {{"message", message}});
}

// Returns an observer that logs and counts TLS events. It holds the metrics
// weakly, since gRPC may keep the credentials for a moment after the server has
// gone.
TlsObserver ReportTls(const std::weak_ptr<Metrics>& metrics) {
  const auto warn = [metrics](Warning warning) {
    return [metrics, warning](const std::string& message) {
      if (const auto live = metrics.lock())
        live->ReportWarning(warning, message);
    };
  };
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
      .on_useless_ca = warn(Warning::kUselessCa),
      .on_invalid_svid = warn(Warning::kInvalidSvid),
  };
}

// Returns --max-connections, or less if the process may not open that many
// descriptors.
size_t ConnectionLimit(const Options& options) {
  // These are for the store, the logs, the metrics port and the files that are
  // reloaded.
  constexpr rlim_t kReserved = 128;
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  const rlim_t reserved = std::min(kReserved, descriptors.rlim_cur / 2);
  return std::min<rlim_t>(options.max_connections,
                          descriptors.rlim_cur - reserved);
}

}  // namespace

// The parts of a server. Each may use those declared above it, and is destroyed
// before them.
struct Server::Parts {
  explicit Parts(Options given)
      : options(std::move(given)),
        request_memory(options.request_memory_mib << 20,
                       Refuse(RefusalReason::kMemory,
                              "the server holds too many requests "
                              "(--request-memory)")),
        open_proofs(options.max_open_proofs,
                    Refuse(RefusalReason::kProofs,
                           "too many proofs are open (--max-open-proofs)")),
        connections(ConnectionLimit(options),
                    ReportingDrops(DropReason::kLimit)),
        transport_memory(options.transport_memory_mib << 20, connections,
                         ReportingDrops(DropReason::kTransportMemory)) {}

  std::function<void(const Connection&)> ReportingDrops(DropReason reason) {
    return [this, reason](const Connection& connection) {
      metrics->ReportDrop(reason, connection.host());
    };
  }

  OnWarning ReportingWarnings() {
    return [this](Warning warning, const std::string& message) {
      metrics->ReportWarning(warning, message);
    };
  }

  // Loads the policy. With no policy file, `trusted` decides between allowing
  // everything and denying everything.
  absl::Status LoadPolicy(bool trusted) {
    if (!options.policy_file.empty()) {
      return policy.emplace(Policy()).Follow(
          {.path = options.policy_file,
           .has_tls = !options.tls.empty(),
           .on_load = [this](bool ok) { metrics->RecordPolicyLoad(ok); },
           .on_warning = ReportingWarnings()});
    }
    policy.emplace(trusted ? Policy::AllowingAll() : Policy());
    return absl::OkStatus();
  }

  absl::Status OpenAuditLog() {
    if (options.audit_log.empty()) return absl::OkStatus();
    ISOSIGN_ASSIGN_OR_RETURN(
        audit, AuditLog::Open({.path = options.audit_log,
                               .max_size = options.audit_log_mib << 20,
                               .old_files = options.audit_log_files,
                               .on_warning = ReportingWarnings()},
                              {.on_lines =
                                   [this](size_t lines, bool ok) {
                                     metrics->RecordAuditLines(lines, ok);
                                   },
                               .on_diverted =
                                   [this](size_t lines) {
                                     metrics->RecordDivertedAuditLines(lines);
                                   }}));
    return absl::OkStatus();
  }

  absl::Status OpenKeyStore() {
    ISOSIGN_ASSIGN_OR_RETURN(sealed_store,
                             OpenSealedStore(options, ReportingWarnings()));
    cached_store.emplace(
        *sealed_store,
        CachedStore::Settings{
            .shared = !options.database.empty(),
            .cache_size = options.key_cache_size,
            .reading_threads = ReadingThreads(options),
            .on_load = [this](LoadKind kind) { metrics->RecordKeyLoad(kind); },
            .on_poll = [this](bool up) { metrics->RecordStoreUp(up); }});
    ISOSIGN_RETURN_IF_ERROR(cached_store->CheckReachable());
    loss_monitor.emplace(*sealed_store, *cached_store, audit.get(), *metrics);
    return absl::OkStatus();
  }

  bool IsServing() const {
    return cached_store->IsServing() &&
           (audit == nullptr || audit->status().ok());
  }

  void StartReaper() {
    reaper.emplace(*sealed_store, audit.get(),
                   [this](const Key& key, uint32_t version) {
                     ReportChange(*resources, kServerItself, Change::kDestroyed,
                                  key, version);
                   });
  }

  void StartEngine() {
    options.engine.backend = &field_context->backend();
    options.engine.calibrate = AlgorithmPrimes();
    options.engine.on_batch = [this](const batch::BatchReport& batch) {
      metrics->RecordBatch(batch);
    };
    engine.emplace(options.engine);
    metrics->Observe(
        {*engine, batching(), request_memory, connections, transport_memory});
  }

  const char* batching() const {
    return kBatchingNames[static_cast<int>(options.engine.batching)];
  }

  Options options;
  std::optional<AlgorithmRules> algorithm_rules;
  std::string address;
  // The metrics read the parts below only during a scrape, and the metrics port
  // is destroyed before those parts.
  std::shared_ptr<Metrics> metrics = std::make_shared<Metrics>();
  Budget request_memory;
  Budget open_proofs;
  ConnectionTable connections;
  TransportMemory transport_memory;
  std::atomic<size_t> open_calls = 0;
  std::unique_ptr<FieldContext> field_context;
  std::optional<batch::Engine> engine;
  std::unique_ptr<MetricsPort> metrics_port;
  std::optional<MissingCertificateObserver> missing_certificates;
  std::optional<LivePolicy> policy;
  std::unique_ptr<AuditLog> audit;
  std::unique_ptr<SealedStore> sealed_store;
  std::optional<CachedStore> cached_store;
  std::optional<LossMonitor> loss_monitor;
  std::optional<Resources> resources;
  std::optional<Reaper> reaper;
  std::unique_ptr<Endpoint> endpoint;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Options given) {
  CaptureLibraryLogs(&LogLibraryMessage);
  auto parts = std::make_unique<Parts>(std::move(given));
  Options& options = parts->options;

  // Every setting except the store's is checked before any file is created.
  ISOSIGN_ASSIGN_OR_RETURN(const Backend* backend,
                           FindBackend(options.backend));
  ISOSIGN_ASSIGN_OR_RETURN(parts->algorithm_rules,
                           AlgorithmRules::FromOptions(options));
  ISOSIGN_ASSIGN_OR_RETURN(std::unique_ptr<Listener> listener,
                           Listener::Bind("--listen", options.listen,
                                          Listener::Wildcard::kBothFamilies));
  parts->address = listener->address();
  const bool exposed = !listener->loopback() && options.tls.empty();
  if (exposed && !options.insecure) {
    return absl::FailedPreconditionError(absl::StrCat(
        options.listen,
        " is beyond loopback, which needs mutual TLS (--tls-cert, --tls-key "
        "and --tls-ca); --insecure lets anyone who can connect use every key"));
  }
  std::unique_ptr<Listener> metrics_listener;
  if (options.metrics_listen != "off") {
    ISOSIGN_ASSIGN_OR_RETURN(
        metrics_listener,
        Listener::Bind("--metrics-listen", options.metrics_listen,
                       Listener::Wildcard::kIpv4Only));
  }
  const TlsObserver tls_observer = ReportTls(parts->metrics);
  ISOSIGN_ASSIGN_OR_RETURN(const auto credentials,
                           MakeServerCredentials(options.tls, tls_observer));
  if (!options.tls.empty()) {
    parts->missing_certificates.emplace([report = tls_observer.on_rejection] {
      report({"trust", "trust: the peer has no certificate"});
    });
  }
  const bool trusted = listener->loopback() || exposed;
  ISOSIGN_RETURN_IF_ERROR(parts->LoadPolicy(trusted));
  ISOSIGN_ASSIGN_OR_RETURN(parts->field_context,
                           MakeTestedContext(*backend, AlgorithmPrimes()));

  ISOSIGN_RETURN_IF_ERROR(parts->OpenAuditLog());
  ISOSIGN_RETURN_IF_ERROR(parts->OpenKeyStore());
  parts->StartEngine();
  std::string metrics_address = options.metrics_listen;
  if (metrics_listener != nullptr) {
    metrics_address = metrics_listener->address();
    ISOSIGN_ASSIGN_OR_RETURN(
        parts->metrics_port,
        MetricsPort::Open(*parts->metrics, std::move(metrics_listener)));
  }
  parts->resources.emplace(Resources{
      options, *parts->algorithm_rules, *parts->engine, *parts->cached_store,
      *parts->policy, parts->audit.get(), *parts->metrics,
      parts->request_memory, parts->open_proofs, parts->open_calls});
  ISOSIGN_ASSIGN_OR_RETURN(
      parts->endpoint,
      Endpoint::Open(*parts->resources, {.listener = std::move(listener),
                                         .credentials = credentials,
                                         .connections = parts->connections,
                                         .memory = parts->transport_memory,
                                         .is_serving = [self = parts.get()] {
                                           return self->IsServing();
                                         }}));
  parts->StartReaper();

  if (exposed) {
    Log(LogLevel::kWarning, "insecure",
        {{"message",
          "no TLS: calls are not encrypted, and callers are known only by "
          "address"}});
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
       {"max_connections", static_cast<int64_t>(parts->connections.limit())},
       {"version", ISOSIGN_VERSION}});
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

absl::Status Server::InitStore(Options given) {
  // A config file that the service shares may forbid what was just asked for.
  given.no_create = false;
  Metrics metrics;
  return OpenSealedStore(given,
                         [&](Warning warning, const std::string& message) {
                           metrics.ReportWarning(warning, message);
                         })
      .status();
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Server::~Server() = default;

void Server::Stop() {
  parts_->endpoint.reset();
  parts_->reaper.reset();
  parts_->loss_monitor.reset();
  parts_->cached_store.reset();
  parts_->sealed_store.reset();
}

const std::string& Server::address() const { return parts_->address; }

std::string Server::MetricsText() const { return parts_->metrics->Scrape(); }

size_t Server::open_proofs() const { return parts_->open_proofs.lent(); }

}  // namespace isosign::server
