#include "client/cli/speed.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/report.h"
#include "client/cli/stopwatch.h"
#include "client/programs/progress.h"
#include "client/programs/terminal.h"
#include "core/base/random.h"
#include "core/schemes/registry.h"
#include "core/schemes/undeniable.h"

namespace isosign::cli {
namespace {

struct Measurement {
  const AlgorithmInfo* algorithm;
  std::vector<std::pair<std::string, double>> seconds;  // By operation.
  size_t public_key_size = 0;
  double mean_signature_size = 0;
};

// The signer's moves in one proof.
struct Answer {
  ProofVerifier verifier;
  Bytes commitment;
  Bytes response;
};

// Fails unless the verdict is valid, so that a wrong answer is never timed.
Task<bool> ExpectValid(Task<Verdict> check) {
  const Verdict verdict = co_await std::move(check);
  if (verdict.valid()) co_return true;
  co_return absl::InternalError("an honest result was rejected: " +
                                verdict.reason());
}

Task<Answer> AnswerProof(const Signer& signer, const Verifier& key, Claim claim,
                         Secret verifier_entropy, Secret signer_entropy) {
  ProofVerifier verifier =
      co_await ProofVerifier::Start(key, claim, verifier_entropy);
  const std::unique_ptr<ProofSigner> proof = co_await ProofSigner::Commit(
      signer, claim, ToBytes(verifier.commitment()), std::move(signer_entropy));
  if (proof == nullptr) {
    co_return absl::InternalError("the signer declined a true claim");
  }
  Bytes response = co_await proof->Respond(verifier.opening());
  co_return Answer{std::move(verifier), ToBytes(proof->commitment()),
                   std::move(response)};
}

Task<bool> CheckAnswer(const Answer& answer) {
  co_await ExpectValid(answer.verifier.CheckForm());
  co_return co_await ExpectValid(
      answer.verifier.Check(answer.commitment, answer.response));
}

// Times the operations of one algorithm.
class Bench {
 public:
  Bench(batch::Engine& engine, const Algorithm& algorithm,
        programs::Progress& progress)
      : engine_(engine),
        algorithm_(algorithm),
        progress_(progress),
        result_{&algorithm.info()} {}

  absl::StatusOr<Measurement> Run() {
    ISOSIGN_ASSIGN_OR_RETURN(const auto keys,
                             Time<KeyPair>("keygen", [&](size_t) {
                               return algorithm_.Generate(FreshEntropy());
                             }));
    const KeyPair& key = keys.front();
    result_.public_key_size = key.public_key.size();
    ISOSIGN_ASSIGN_OR_RETURN(signer_, engine_.Run(algorithm_.LoadSigner(key)));
    ISOSIGN_ASSIGN_OR_RETURN(
        verifier_, engine_.Run(algorithm_.LoadVerifier(key.public_key)));

    ISOSIGN_ASSIGN_OR_RETURN(signatures_, Time<Bytes>("sign", [&](size_t i) {
                               return signer_->Sign(Message(i), FreshEntropy());
                             }));
    for (const Bytes& signature : signatures_) {
      result_.mean_signature_size += signature.size();
    }
    result_.mean_signature_size /= signatures_.size();

    if (algorithm_.info().kind == Kind::kUndeniable) {
      ISOSIGN_RETURN_IF_ERROR(TimeProof("confirm", ProofKind::kConfirm));
      ISOSIGN_RETURN_IF_ERROR(TimeProof("disavow", ProofKind::kDisavow));
    } else {
      ISOSIGN_RETURN_IF_ERROR(TimeVerify());
    }
    return result_;
  }

 private:
  Statement Message(size_t index) const {
    return *Statement::FromMessage(algorithm_.info(),
                                   AsBytes(std::to_string(index)), {});
  }

  template <class T, class Make>
  absl::StatusOr<std::vector<T>> Time(const std::string& operation, Make make) {
    progress_.Show(
        absl::StrCat("Timing ", algorithm_.info().name, " ", operation));
    ISOSIGN_ASSIGN_OR_RETURN(Timed<T> timed, TimeJobs<T>(engine_, make));
    result_.seconds.emplace_back(operation, timed.seconds);
    return std::move(timed.results);
  }

  absl::Status TimeVerify() {
    const auto verify = [&](size_t i) {
      i %= signatures_.size();
      return ExpectValid(verifier_->Verify(Message(i), signatures_[i]));
    };
    return Time<bool>("verify", verify).status();
  }

  absl::Status TimeProof(const std::string& name, ProofKind kind) {
    // The signature of message 0 is a false one for message 1.
    const Claim claim{kind, Message(kind == ProofKind::kConfirm ? 0 : 1),
                      signatures_.front()};
    const auto answer = [&](size_t) {
      return AnswerProof(*signer_, *verifier_, claim, FreshEntropy(),
                         FreshEntropy());
    };
    ISOSIGN_ASSIGN_OR_RETURN(const auto answers,
                             Time<Answer>(name + "_signer", answer));
    const auto check = [&](size_t i) {
      return CheckAnswer(answers[i % answers.size()]);
    };
    return Time<bool>(name + "_verifier", check).status();
  }

  batch::Engine& engine_;
  const Algorithm& algorithm_;
  programs::Progress& progress_;
  Measurement result_;
  std::shared_ptr<const Signer> signer_;
  std::shared_ptr<const Verifier> verifier_;
  std::vector<Bytes> signatures_;
};

Report Tabulate(const std::vector<Measurement>& measurements,
                const Backend& backend, double x) {
  programs::Rows rows = {{"ALGORITHM", "STATUS", "OPERATION", "    CPU ms",
                          "        X", "MEAN BYTES"}};
  std::vector<Json> items;
  for (const Measurement& measured : measurements) {
    const AlgorithmInfo& algorithm = *measured.algorithm;
    Json operations = Json::object();
    for (const auto& [operation, seconds] : measured.seconds) {
      rows.push_back(
          {algorithm.name, SecurityName(algorithm.security), operation,
           absl::StrFormat("%10.3f", 1000 * seconds),
           absl::StrFormat("%9.1f", seconds / x),
           operation == "sign"
               ? absl::StrFormat("%10.0f", measured.mean_signature_size)
               : ""});
      operations[operation] =
          Json::object({{"ms", 1000 * seconds}, {"x", seconds / x}});
    }
    items.push_back(
        Json::object({{"algorithm", algorithm.name},
                      {"security_status", SecurityName(algorithm.security)},
                      {"public_key_size", measured.public_key_size},
                      {"mean_signature_size", measured.mean_signature_size},
                      {"operations", operations}}));
  }
  Report report{.lines = programs::Table(rows),
                .json = Json::object({{"backend", backend.name},
                                      {"x25519_ms", 1000 * x},
                                      {"algorithms", items}})};
  report.lines.insert(
      report.lines.end(),
      {"", absl::StrFormat("Backend %s. X = %.4f ms, one X25519 derivation in "
                           "OpenSSL.",
                           backend.name, 1000 * x)});
  return report;
}

}  // namespace

absl::StatusOr<Report> MeasureSpeed(const GlobalOptions& global,
                                    const SpeedOptions& options) {
  std::vector<const Algorithm*> chosen;
  size_t left_out = 0;
  if (options.algorithm.empty()) {
    for (const Algorithm* algorithm : Algorithms()) {
      if (CheckAllowed(algorithm->info(), global.allow_broken).ok()) {
        chosen.push_back(algorithm);
      } else {
        ++left_out;
      }
    }
  } else {
    ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* one,
                             FindAlgorithm(options.algorithm));
    ISOSIGN_RETURN_IF_ERROR(CheckAllowed(one->info(), global.allow_broken));
    chosen.push_back(one);
  }

  // More workers would split the jobs into emptier batches. The wait lets jobs
  // that were submitted together arrive, and costs no CPU time.
  ISOSIGN_ASSIGN_OR_RETURN(auto engine_options, EngineOptionsOf(global));
  engine_options.workers = std::max(engine_options.workers, 1);
  engine_options.batch_wait = std::chrono::milliseconds(2);
  batch::Engine engine(engine_options);

  programs::Progress progress;
  std::vector<Measurement> measurements;
  double x = TimeX25519();
  for (const Algorithm* algorithm : chosen) {
    ISOSIGN_ASSIGN_OR_RETURN(Measurement measured,
                             Bench(engine, *algorithm, progress).Run());
    measurements.push_back(std::move(measured));
    x = std::min(x, TimeX25519());
  }
  Report report = Tabulate(measurements, engine.backend(), x);
  if (left_out != 0) {
    report.lines.push_back(absl::StrCat(
        "--allow-broken adds the broken algorithms: ", left_out, " more."));
  }
  return report;
}

}  // namespace isosign::cli
