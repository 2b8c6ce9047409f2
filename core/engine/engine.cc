#include "core/engine/engine.h"

#include "core/engine/scheduler.h"

namespace isosign::batch {

Engine::Engine(EngineOptions options)
    : scheduler_(std::make_unique<Scheduler>(std::move(options))) {}

Engine::~Engine() = default;

std::shared_ptr<Job> Engine::Start(std::unique_ptr<AnyRoot> root,
                                   JobOptions options) {
  auto job = std::make_shared<Job>(std::move(root), std::move(options));
  scheduler_->Start(job);
  return job;
}

void Engine::Cancel(const std::shared_ptr<Job>& job) {
  if (job != nullptr) scheduler_->Cancel(job);
}

Load Engine::load() const { return scheduler_->load(); }

int Engine::workers() const { return scheduler_->options().workers; }

const Backend& Engine::backend() const {
  return *scheduler_->options().backend;
}

}  // namespace isosign::batch
