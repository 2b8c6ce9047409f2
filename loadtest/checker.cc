#include "loadtest/checker.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/proof.h"
#include "core/base/status_macros.h"

namespace isosign::load {
namespace {

absl::StatusOr<Verdict> CheckOffline(const Workload& workload,
                                     const Call& call) {
  const Target& target = *call.target;
  batch::Engine& engine = target.trusted.engine();
  if (call.op == Op::kSign) {
    return engine.Run(target.verifier().Verify(
        workload.StatementOf(target, call.message), call.answer));
  }
  ISOSIGN_ASSIGN_OR_RETURN(const std::optional<ProofFinding> plainly_false,
                           engine.Run(call.proof->CheckForm()));
  if (plainly_false) return Verdict::Invalid(plainly_false->reason);
  ISOSIGN_ASSIGN_OR_RETURN(const ProofFinding proof,
                           engine.Run(call.proof->Conclude()));
  return proof.holds ? Verdict::Valid() : Verdict::Invalid(proof.reason);
}

absl::StatusOr<Verdict> AskToConfirm(const Workload& workload,
                                     const Transport& transport,
                                     const Call& call, std::stop_token stop) {
  const Target& target = *call.target;
  const Claim claim{ProofKind::kConfirm,
                    workload.StatementOf(target, call.message), call.answer};
  ISOSIGN_ASSIGN_OR_RETURN(
      const ProofResult result,
      RequestProof(transport.client(), target.key().key_name, target.trusted,
                   claim, {.call = {.stop = std::move(stop)}}));
  if (result.holds) return Verdict::Valid();
  return Verdict::Invalid(result.outcome == ProofOutcome::kDeclined
                              ? "the signer declined to confirm it"
                              : result.reason);
}

void RecordVerdict(const Call& call, const absl::StatusOr<Verdict>& verdict,
                   Level& level) {
  if (!verdict.ok()) return level.check_error.Update(verdict.status());
  const bool signature = call.op == Op::kSign;
  ++(signature ? level.checked.signatures : level.checked.proofs);
  if (!verdict->valid()) {
    level.MarkWrong(call,
                    absl::StrCat(signature ? "a signature" : "a proof",
                                 " failed its check: ", verdict->reason()));
  }
}

// Marks as wrong any signature that differs from an earlier one of its message.
// Undeniable signatures are deterministic, so this tests the whole sample
// without a proof for each.
void CompareRepeats(const std::vector<Call>& calls, Level& level) {
  std::map<uint64_t, const Bytes*> first;
  for (const Call& call : calls) {
    if (*first.emplace(call.message, &call.answer).first->second !=
        call.answer) {
      level.MarkWrong(call, "one message got two different signatures");
    }
  }
}

}  // namespace

void Checker::Offer(Call call) {
  // A verdict is checked in full as it arrives.
  if (call.op == Op::kVerify || options_.samples == 0) return;
  // This is reservoir sampling, by Vitter's algorithm R.
  Sample& sample = samples_[{call.target, call.op}];
  const uint64_t place = random_() % ++sample.offered;
  if (sample.calls.size() < options_.samples) {
    sample.calls.push_back(std::move(call));
  } else if (place < sample.calls.size()) {
    sample.calls[place] = std::move(call);
  }
}

void Checker::Check(const Workload& workload, const Transport& transport,
                    std::stop_token stop, Level& level) {
  std::vector<std::vector<Call>> groups;
  for (auto& [kind, sample] : std::exchange(samples_, {})) {
    std::ranges::shuffle(sample.calls, random_);
    const Call& call = sample.calls.front();
    if (call.op != Op::kSign || !call.target->undeniable()) {
      groups.push_back(std::move(sample.calls));
      continue;
    }
    CompareRepeats(sample.calls, level);
    const auto verdict = AskToConfirm(workload, transport, call, stop);
    if (verdict.ok() || !stop.stop_requested())
      RecordVerdict(call, verdict, level);
  }

  const auto deadline = Clock::now() + options_.check_time;
  while (!groups.empty()) {
    for (std::vector<Call>& group : groups) {
      RecordVerdict(group.back(), CheckOffline(workload, group.back()), level);
      group.pop_back();
    }
    if (Clock::now() >= deadline || stop.stop_requested()) return;
    std::erase_if(groups, [](const auto& group) { return group.empty(); });
  }
}

}  // namespace isosign::load
