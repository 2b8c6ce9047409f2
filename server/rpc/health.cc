#include "server/rpc/health.h"

namespace isosign::server {
namespace {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

// A watcher's name for a service is kept for as long as it watches.
constexpr size_t kMaxServiceNameSize = 200;

}  // namespace

class Health::CheckStream final : public Stream {
 public:
  CheckStream(const Health& health, const Transport& transport,
              Context& context)
      : Stream(transport, context) {
    Run(Check(health));
  }

 private:
  Async<Done> Check(const Health& health) {
    co_await Read();
    HealthCheckRequest request;
    ISOSIGN_CO_RETURN_IF_ERROR(Parse(request).status());
    HealthCheckResponse reply;
    reply.set_status(health.StatusOf(request.service()));
    if (reply.status() == HealthCheckResponse::SERVICE_UNKNOWN) {
      co_return absl::NotFoundError("the server has no such service");
    }
    SetReply(&reply);
    co_return Done();
  }
};

class Health::WatchStream final : public Stream {
 public:
  WatchStream(Health& health, const Transport& transport, Context& context)
      : Stream(transport, context), health_(health) {
    Run(Watch());
  }
  ~WatchStream() override { health_.Wake(this); }

  void OnCancel() override {
    cancelled_ = true;
    health_.Wake(this);
  }

 private:
  Async<std::string> ReadServiceName() {
    co_await Read();
    HealthCheckRequest request;
    ISOSIGN_CO_RETURN_IF_ERROR(Parse(request).status());
    co_return request.service().substr(0, kMaxServiceNameSize);
  }

  Async<Done> Watch() {
    const std::string service = co_await ReadServiceName();
    HealthCheckResponse reply;
    const auto has_news = [&] {
      return health_.StatusOf(service) != reply.status();
    };
    const auto park = [&](std::shared_ptr<Wait> wait) {
      health_.Park(this, std::move(wait));
      // Either may have come just before the wait was parked.
      if (cancelled_ || has_news()) health_.Wake(this);
    };
    while (!cancelled_) {
      if (has_news()) {
        reply.set_status(health_.StatusOf(service));
        co_await Write(reply);
      }
      co_await Idle(park);
    }
    co_return absl::CancelledError();
  }

  Health& health_;
  std::atomic<bool> cancelled_ = false;
};

std::unique_ptr<RawService> Health::MakeService(const Transport& transport) {
  auto service = std::make_unique<RawService>("grpc.health.v1.Health");
  service->Add("Check", [this, &transport](Context& context) {
    return new CheckStream(*this, transport, context);
  });
  service->Add("Watch", [this, &transport](Context& context) {
    return new WatchStream(*this, transport, context);
  });
  return service;
}

void Health::SetServing(bool serving) {
  if (serving_.exchange(serving) == serving) return;
  MutexLock lock(mutex_);
  const auto parked = std::exchange(parked_, {});
  lock.Unlock();
  for (const auto& [watcher, wait] : parked) wait->End(Done());
}

Health::Status Health::StatusOf(const std::string& service) const {
  if (!service.empty() && !services_.contains(service)) {
    return HealthCheckResponse::SERVICE_UNKNOWN;
  }
  return serving_ ? HealthCheckResponse::SERVING
                  : HealthCheckResponse::NOT_SERVING;
}

void Health::Park(const WatchStream* watcher, std::shared_ptr<Wait> wait) {
  const MutexLock lock(mutex_);
  parked_[watcher] = std::move(wait);
}

void Health::Wake(const WatchStream* watcher) {
  MutexLock lock(mutex_);
  const auto parked = parked_.extract(watcher);
  lock.Unlock();
  if (!parked.empty()) parked.mapped()->End(Done());
}

}  // namespace isosign::server
