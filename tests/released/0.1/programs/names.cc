// Uses the types, functions, members and constants that the headers of version
// 0.1 declared, so it stops compiling or linking if one of them goes. It leaves
// out constructors, overloaded methods and the members of class templates.
//
// The lines were written by a program from those headers. With -DONLY=N it
// includes the Nth header alone, and uses only that one's names.

#include <cstdio>

#ifndef ONLY
#define ONLY 0
#endif

namespace {

int functions = 0;

// Makes the linker find the function's definition.
template <class Pointer>
void Link(Pointer pointer) {
  const volatile Pointer kept = pointer;
  if (kept != nullptr) ++functions;
}

template <class T>
void Complete() {
  static_assert(alignof(T) > 0);
}

template <class T>
void Named() {}

}  // namespace

// clang-format off

#if ONLY == 0 || ONLY == 1
#include "client/backup.h"
namespace isosign {
const bool kUsed1 = [] {
  Complete<BackupOptions>();
  Named<decltype(BackupOptions::call)>();
  Named<decltype(BackupOptions::on_progress)>();
  Complete<BackupSummary>();
  Named<decltype(BackupSummary::keys)>();
  Named<decltype(BackupSummary::versions)>();
  Named<decltype(BackupSummary::master_key_id)>();
  Named<decltype(BackupSummary::skipped)>();
  Link(&BackUpStore);
  Link(&RestoreStore);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 2
#include "client/backup_file.h"
namespace isosign {
const bool kUsed2 = [] {
  Named<decltype(kBackupMagic)>();
  Named<ByteSink>();
  Complete<BackupWriter>();
  Link(&BackupWriter::Add);
  Link(&BackupWriter::Finish);
  Link(&ReadBackup);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 3
#include "client/batch.h"
namespace isosign {
const bool kUsed3 = [] {
  Named<decltype(kMaxBatchItems)>();
  Named<decltype(kMaxBatchBytes)>();
  Link(&BatchSign);
  Link(&BatchVerify);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 4
#include "client/client.h"
namespace isosign {
const bool kUsed4 = [] {
  Complete<CallContext>();
  Link(&CallContext::get);
  Complete<Client>();
  Link(&Client::Create);
  Link(&Client::Sign);
  Link(&Client::Verify);
  Link(&Client::GetPublicKey);
  Link(&Client::GetPublicKeys);
  Link(&Client::ListAlgorithms);
  Link(&Client::GetAlgorithmOfKey);
  Link(&Client::CreateKey);
  Link(&Client::GetKey);
  Link(&Client::RotateKey);
  Link(&Client::DisableKeyVersion);
  Link(&Client::EnableKeyVersion);
  Link(&Client::DestroyKeyVersion);
  Link(&Client::CancelDestruction);
  Link(&Client::ListKeysPage);
  Link(&Client::ListKeys);
  Link(&Client::Backup);
  Link(&Client::Restore);
  Link(&Client::ChangeMasterKey);
  Link(&Client::IsServing);
  Link(&Client::signer_stub);
  Link(&Client::key_stub);
  Link(&Client::store_stub);
  Link(&Client::options);
  Link(&RequireVerdict);
  Link(&PublicKeysOf);
  using isosign::TurnPage;
  Link(&ToSecurity);
  Link(&ToInfo);
  using isosign::SetStatement;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 5
#include "client/connection.h"
namespace isosign {
const bool kUsed5 = [] {
  Complete<Channels>();
  Named<decltype(Channels::serving)>();
  Named<decltype(Channels::any)>();
  Link(&OpenChannels);
  Complete<ConnectionFailure>();
  Named<decltype(ConnectionFailure::Kind::kUnreachable)>();
  Named<decltype(ConnectionFailure::Kind::kNotServing)>();
  Named<decltype(ConnectionFailure::Kind::kLost)>();
  Named<decltype(ConnectionFailure::kind)>();
  Named<decltype(ConnectionFailure::cause)>();
  Link(&FindConnectionFailure);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 6
#include "client/options.h"
namespace isosign {
const bool kUsed6 = [] {
  Complete<ClientOptions>();
  Named<decltype(ClientOptions::server)>();
  Named<decltype(ClientOptions::tls)>();
  Named<decltype(ClientOptions::tls_observer)>();
  Named<decltype(ClientOptions::timeout)>();
  Named<decltype(ClientOptions::retry_for)>();
  Named<decltype(ClientOptions::on_retry)>();
  Named<decltype(ClientOptions::connect_timeout)>();
  Complete<CallOptions>();
  Named<decltype(CallOptions::timeout)>();
  Named<decltype(CallOptions::stop)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 7
#include "client/pem.h"
namespace isosign {
const bool kUsed7 = [] {
  Named<decltype(kMaxPemSize)>();
  Complete<PublicKey>();
  Named<decltype(PublicKey::key_name)>();
  Named<decltype(PublicKey::version)>();
  Named<decltype(PublicKey::encoded)>();
  Link(&PublicKey::operator==);
  Link(&FormatPem);
  Link(&ParsePem);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 8
#include "client/poller.h"
namespace isosign {
const bool kUsed8 = [] {
  Link(&SharedPoller);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 9
#include "client/proof.h"
namespace isosign {
const bool kUsed9 = [] {
  Named<decltype(ProofOutcome::kProved)>();
  Named<decltype(ProofOutcome::kPlainlyFalse)>();
  Named<decltype(ProofOutcome::kDeclined)>();
  Named<decltype(ProofOutcome::kWrongProof)>();
  Link(&OutcomeName);
  Complete<ProofResult>();
  Named<decltype(ProofResult::holds)>();
  Named<decltype(ProofResult::outcome)>();
  Named<decltype(ProofResult::reason)>();
  Named<decltype(ProofResult::key)>();
  Link(&MakeProofClaim);
  Complete<ProofOptions>();
  Named<decltype(ProofOptions::call)>();
  Named<decltype(ProofOptions::on_progress)>();
  Link(&RequestProof);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 10
#include "client/retry.h"
namespace isosign {
const bool kUsed10 = [] {
  Link(&WithRetryHint);
  Link(&WithoutRetry);
  Link(&RetryHintOf);
  Named<decltype(Repeat::kAlways)>();
  Named<decltype(Repeat::kIfNothingWasDone)>();
  Complete<Retries>();
  Named<Retries::Seconds>();
  Link(&Retries::NextAttempt);
  Link(&Retries::MayPass);
  Link(&Retries::PauseAfter);
  Link(&Retries::WaitAfter);
  Link(&Retries::in_doubt);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 11
#include "client/trusted_key.h"
namespace isosign {
const bool kUsed11 = [] {
  Complete<KeyVerdict>();
  Named<decltype(KeyVerdict::verdict)>();
  Named<decltype(KeyVerdict::key)>();
  Complete<TrustedKey>();
  Complete<TrustedKey::Version>();
  Named<decltype(TrustedKey::Version::key)>();
  Named<decltype(TrustedKey::Version::verifier)>();
  Link(&TrustedKey::Load);
  Link(&TrustedKey::algorithm);
  Link(&TrustedKey::versions);
  Link(&TrustedKey::engine);
  Link(&TrustedKey::Verify);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 12
#include "common/certificates.h"
namespace isosign {
const bool kUsed12 = [] {
  Complete<Certificates>();
  Link(&Certificates::Load);
  Link(&Certificates::identity);
  Link(&Certificates::expiry);
  Link(&Certificates::CheckPeer);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 13
#include "common/host_port.h"
namespace isosign {
const bool kUsed13 = [] {
  Complete<HostPort>();
  Named<decltype(HostPort::host)>();
  Named<decltype(HostPort::port)>();
  Link(&SplitHostPort);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 14
#include "common/limits.h"
namespace isosign {
const bool kUsed14 = [] {
  Named<decltype(kMaxBatchSize)>();
  Named<decltype(kMaxListPageSize)>();
  Named<decltype(kMaxBackupPageKeys)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 15
#include "common/sleep.h"
namespace isosign {
const bool kUsed15 = [] {
  Link(&SleepUnlessStopped);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 16
#include "common/text_file.h"
namespace isosign {
const bool kUsed16 = [] {
  Link(&ReadTextFile);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 17
#include "common/tls.h"
namespace isosign {
const bool kUsed17 = [] {
  Complete<TlsFiles>();
  Named<decltype(TlsFiles::cert)>();
  Named<decltype(TlsFiles::key)>();
  Named<decltype(TlsFiles::ca)>();
  Link(&TlsFiles::empty);
  Complete<TlsRejection>();
  Named<decltype(TlsRejection::kind)>();
  Named<decltype(TlsRejection::message)>();
  Complete<TlsObserver>();
  Named<decltype(TlsObserver::on_load)>();
  Named<decltype(TlsObserver::on_rejection)>();
  Link(&MakeServerCredentials);
  Link(&MakeChannelCredentials);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 18
#include "common/wire.h"
namespace isosign {
const bool kUsed18 = [] {
  Named<decltype(kMaxFields)>();
  Link(&ParseBounded);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 19
#include "core/backends/backends.h"
namespace isosign {
const bool kUsed19 = [] {
  Link(&PortableKernels);
  Named<decltype(MulxKernels)>();  // Only one architecture defines it.
  Named<decltype(IfmaKernels)>();  // Only one architecture defines it.
  Named<decltype(Arm64Kernels)>();  // Only one architecture defines it.
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 20
#include "core/backends/self_test.h"
namespace isosign {
const bool kUsed20 = [] {
  Link(&SelfTest);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 21
#include "core/backends/table.h"
namespace isosign {
const bool kUsed21 = [] {
  using isosign::kernel::Table;
  using isosign::kernel::FindTable;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 22
#include "core/base/bytes.h"
namespace isosign {
const bool kUsed22 = [] {
  Named<Bytes>();
  Named<ByteView>();
  Link(&AsBytes);
  using isosign::ToBytes;
  Link(&ToString);
  Link(&Hex);
  Link(&Append);
  Link(&BitAt);
  Complete<ByteReader>();
  Link(&ByteReader::Take);
  Link(&ByteReader::remaining);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 23
#include "core/base/check.h"
namespace isosign {
const bool kUsed23 = [] {
#ifndef ISOSIGN_CHECK
#error
#endif
  Link(&CheckFailed);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 24
#include "core/base/constant_time.h"
namespace isosign {
const bool kUsed24 = [] {
  Link(&MaskOf);
  Link(&IsZeroBit);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 25
#include "core/base/declassify.h"
namespace isosign {
const bool kUsed25 = [] {
  Link(&Declassify);
  using isosign::Declassified;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 26
#include "core/base/hash.h"
namespace isosign {
const bool kUsed26 = [] {
  Named<decltype(DigestKind::kSha256)>();
  Named<decltype(DigestKind::kSha512)>();
  Link(&DigestName);
  Link(&DigestSize);
  Complete<Digester>();
  Link(&Digester::Update);
  Link(&Digester::Finish);
  Link(&Digest);
  Complete<Xof>();
  Link(&Xof::AddNumber);
  Link(&Xof::Fill);
  Link(&Xof::FinishSecret);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 27
#include "core/base/memo.h"
namespace isosign {
const bool kUsed27 = [] {
  using isosign::Memo;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 28
#include "core/base/openssl.h"
namespace isosign {
const bool kUsed28 = [] {
  using isosign::FreeWith;
  using isosign::Owned;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 29
#include "core/base/random.h"
namespace isosign {
const bool kUsed29 = [] {
  Named<decltype(kEntropySize)>();
  Link(&FreshEntropy);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 30
#include "core/base/secret.h"
namespace isosign {
const bool kUsed30 = [] {
  Link(&Wipe);
  Link(&WipeStack);
  using isosign::WipingAllocator;
  using isosign::SecretVector;
  Complete<Secret>();
  Link(&Secret::size);
  Link(&Secret::Expose);
  Link(&Secret::ExposeMutable);
  Link(&Secret::Append);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 31
#include "core/base/status_macros.h"
namespace isosign {
const bool kUsed31 = [] {
#ifndef ISOSIGN_RETURN_IF_ERROR
#error
#endif
#ifndef ISOSIGN_ASSIGN_OR_RETURN
#error
#endif
#ifndef ISOSIGN_ASSIGN_VIA
#error
#endif
#ifndef ISOSIGN_JOIN
#error
#endif
#ifndef ISOSIGN_JOIN_EXPANDED
#error
#endif
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 32
#include "core/batch/admission.h"
namespace isosign {
const bool kUsed32 = [] {
  Link(&batch::Refuse);
  Complete<batch::Admission>();
  Link(&batch::Admission::Admit);
  Link(&batch::Admission::Complete);
  Link(&batch::Admission::Release);
  Link(&batch::Admission::queued);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 33
#include "core/batch/engine.h"
namespace isosign {
const bool kUsed33 = [] {
  Named<batch::Clock>();
  Named<batch::Seconds>();
  Named<decltype(batch::Batching::kShared)>();
  Named<decltype(batch::Batching::kRequest)>();
  Named<decltype(batch::Batching::kOff)>();
  Complete<batch::BatchReport>();
  Named<decltype(batch::BatchReport::rounds)>();
  Named<decltype(batch::BatchReport::requests)>();
  Named<decltype(batch::BatchReport::lanes)>();
  Named<decltype(batch::BatchReport::inversions)>();
  Named<decltype(batch::BatchReport::inverted_elements)>();
  Named<decltype(batch::BatchReport::queue_waits)>();
  Complete<batch::EngineOptions>();
  Named<decltype(batch::EngineOptions::backend)>();
  Named<decltype(batch::EngineOptions::batching)>();
  Named<decltype(batch::EngineOptions::workers)>();
  Named<decltype(batch::EngineOptions::batch_size)>();
  Named<decltype(batch::EngineOptions::batch_wait)>();
  Named<decltype(batch::EngineOptions::queue_bound)>();
  Named<decltype(batch::EngineOptions::max_waiting_jobs)>();
  Named<decltype(batch::EngineOptions::calibrate)>();
  Named<decltype(batch::EngineOptions::on_batch)>();
  Complete<batch::JobOptions>();
  Named<decltype(batch::JobOptions::caller)>();
  Named<decltype(batch::JobOptions::deadline)>();
  Named<decltype(batch::JobOptions::work)>();
  Named<decltype(batch::JobOptions::on_progress)>();
  Complete<batch::Load>();
  Named<decltype(batch::Load::queued_work)>();
  Named<decltype(batch::Load::jobs)>();
  Named<decltype(batch::Load::busy_workers)>();
  Complete<batch::Refusal>();
  Named<decltype(batch::Refusal::Reason::kQueueFull)>();
  Named<decltype(batch::Refusal::Reason::kDeadline)>();
  Named<decltype(batch::Refusal::reason)>();
  Named<decltype(batch::Refusal::retry_after)>();
  Link(&batch::RefusalOf);
  Complete<batch::Engine>();
  Link(&batch::Engine::Cancel);
  Link(&batch::Engine::load);
  Link(&batch::Engine::workers);
  Link(&batch::Engine::backend);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 34
#include "core/batch/fair_queue.h"
namespace isosign {
const bool kUsed34 = [] {
  Link(&batch::WithinFairShare);
  using isosign::batch::FairQueue;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 35
#include "core/batch/job.h"
namespace isosign {
const bool kUsed35 = [] {
  Complete<batch::Job>();
  Link(&batch::Job::Abandoned);
  Named<decltype(batch::Job::root)>();
  Named<decltype(batch::Job::suspension)>();
  Named<decltype(batch::Job::options)>();
  Named<decltype(batch::Job::stop)>();
  Named<decltype(batch::Job::work_left)>();
  Named<decltype(batch::Job::rounds)>();
  Named<decltype(batch::Job::rounds_left)>();
  Named<decltype(batch::Job::round_failed)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 36
#include "core/batch/machine.h"
namespace isosign {
const bool kUsed36 = [] {
  Link(&batch::UsableCpus);
  Link(&batch::EstimateTime);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 37
#include "core/batch/round_queue.h"
namespace isosign {
const bool kUsed37 = [] {
  Complete<batch::Deal>();
  Named<decltype(batch::Deal::rounds)>();
  Named<decltype(batch::Deal::owners)>();
  Named<decltype(batch::Deal::first_waits)>();
  Complete<batch::Dropped>();
  Named<decltype(batch::Dropped::job)>();
  Named<decltype(batch::Dropped::rounds)>();
  Complete<batch::RoundQueue>();
  Named<decltype(batch::RoundQueue::kWindowCallers)>();
  Named<decltype(batch::RoundQueue::kWindowRequests)>();
  Link(&batch::RoundQueue::Add);
  Link(&batch::RoundQueue::Take);
  Link(&batch::RoundQueue::Remove);
  Link(&batch::RoundQueue::size);
  Link(&batch::RoundQueue::oldest);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 38
#include "core/batch/scheduler.h"
namespace isosign {
const bool kUsed38 = [] {

  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 39
#include "core/batch/step.h"
namespace isosign {
const bool kUsed39 = [] {
  using isosign::batch::Batch;
  Complete<batch::AnyStep>();
  Link(&batch::AnyStep::work);
  Link(&batch::AnyStep::Run);
  using isosign::batch::Step;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 40
#include "core/batch/task.h"
namespace isosign {
const bool kUsed40 = [] {
  Complete<batch::Stage>();
  Named<decltype(batch::Stage::step)>();
  Named<decltype(batch::Stage::rounds)>();
  Complete<batch::Stages>();
  Named<decltype(batch::Stages::list)>();
  using isosign::batch::operator+;
  Complete<batch::SureStages>();
  Named<decltype(batch::SureStages::stages)>();
  Complete<batch::Suspension>();
  Named<decltype(batch::Suspension::resume)>();
  Named<decltype(batch::Suspension::awaited)>();
  Named<decltype(batch::Suspension::failure_is_error)>();
  Named<decltype(batch::Suspension::round_failed)>();
  Named<decltype(batch::Suspension::error)>();
  using isosign::batch::Task;
  Complete<batch::internal::PromiseBase>();
  Link(&batch::internal::PromiseBase::operator new);
  Link(&batch::internal::PromiseBase::operator delete);
  Link(&batch::internal::PromiseBase::initial_suspend);
  Link(&batch::internal::PromiseBase::unhandled_exception);
  Complete<batch::internal::PromiseBase::FinalAwaiter>();
  Named<decltype(batch::internal::PromiseBase::FinalAwaiter::next)>();
  Link(&batch::internal::PromiseBase::FinalAwaiter::await_suspend);
  Link(&batch::internal::PromiseBase::final_suspend);
  Complete<batch::internal::PromiseBase::StagesAwaiter>();
  Named<decltype(batch::internal::PromiseBase::StagesAwaiter::job)>();
  Link(&batch::internal::PromiseBase::StagesAwaiter::await_suspend);
  Link(&batch::internal::PromiseBase::StagesAwaiter::await_resume);
  Complete<batch::internal::PromiseBase::SureAwaiter>();
  Link(&batch::internal::PromiseBase::SureAwaiter::await_resume);
  Complete<batch::internal::PromiseBase::StatusAwaiter>();
  Named<decltype(batch::internal::PromiseBase::StatusAwaiter::ok)>();
  Link(&batch::internal::PromiseBase::StatusAwaiter::await_ready);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 41
#include "core/batch/work.h"
namespace isosign {
const bool kUsed41 = [] {
  Complete<batch::Work>();
  Named<decltype(batch::Work::prime)>();
  Named<decltype(batch::Work::products)>();
  Link(&batch::operator*);
  using isosign::batch::operator+;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 42
#include "core/curve/basis.h"
namespace isosign {
const bool kUsed42 = [] {
  Complete<StoredBasis>();
  Named<decltype(StoredBasis::p)>();
  Named<decltype(StoredBasis::q)>();
  Named<decltype(StoredBasis::difference)>();
  Complete<CurveWithBasis>();
  Named<decltype(CurveWithBasis::a)>();
  Named<decltype(CurveWithBasis::basis)>();
  using isosign::Encode;
  Link(&ReadBasis);
  Complete<Basis>();
  Link(&Basis::Load);
  Link(&Basis::Broadcast);
  Link(&Basis::FromPoints);
  Link(&Basis::Points);
  Named<decltype(Basis::p)>();
  Named<decltype(Basis::q)>();
  Named<decltype(Basis::difference)>();
  Complete<AffineBasis>();
  Link(&AffineBasis::Values);
  Named<decltype(AffineBasis::p)>();
  Named<decltype(AffineBasis::q)>();
  Named<decltype(AffineBasis::difference)>();
  Link(&CoefficientThrough);
  Link(&MeanOfSumAndDifference);
  Link(&GreaterOfSumAndDifference);
  Link(&IsTorsionBasis);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 43
#include "core/curve/curve.h"
namespace isosign {
const bool kUsed43 = [] {
  Complete<Point>();
  Link(&Point::Affine);
  Link(&Point::ReadGroup);
  Link(&Point::WriteGroup);
  Named<decltype(Point::x)>();
  Named<decltype(Point::z)>();
  Complete<Curve>();
  Link(&Curve::field);
  Link(&Curve::ReadGroup);
  Link(&Curve::WriteGroup);
  Named<decltype(Curve::plus)>();
  Named<decltype(Curve::c4)>();
  Link(&X);
  Link(&Coefficient);
  Link(&JInvariant);
  Link(&YSquared);
  Link(&IsSmooth);
  Link(&HaveSameJ);
  Link(&IsIdentity);
  Link(&HaveSameX);
  using isosign::Select;
  Link(&MultiplyByPower);
  Link(&ClearCofactor);
  Link(&Base);
  Link(&HasPrimeOrder);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 44
#include "core/curve/formulas.h"
namespace isosign {
const bool kUsed44 = [] {
  using isosign::kernel::Point;
  using isosign::kernel::Curve;
  using isosign::kernel::Spread;
  using isosign::kernel::Cross;
  using isosign::kernel::Double;
  using isosign::kernel::Add;
  using isosign::kernel::Triple;
  using isosign::kernel::Quintuple;
  using isosign::kernel::Ladder;
  using isosign::kernel::Swap;
  using isosign::kernel::LadderStep;
  using isosign::kernel::FixedLadderStep;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 45
#include "core/curve/ladder.h"
namespace isosign {
const bool kUsed45 = [] {
  Link(&Ladder);
  Complete<FixedLadder>();
  Link(&FixedLadder::Run);
  Link(&FixedLadder::RunEither);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 46
#include "core/curve/model.h"
namespace isosign {
const bool kUsed46 = [] {
  Complete<Model>();
  Link(&Model::Map);
  Named<decltype(Model::a)>();
  Named<decltype(Model::origin)>();
  Named<decltype(Model::scale)>();
  using isosign::Select;
  Complete<Models>();
  Link(&Models::given);
  Link(&Models::moved);
  Link(&Models::Canonical);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 47
#include "core/curve/start.h"
namespace isosign {
const bool kUsed47 = [] {
  Named<decltype(kStartCoefficient)>();
  Link(&StartCurve);
  Link(&StoredStartBasis);
  Link(&StartBasis);
  using isosign::StartKernel;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 48
#include "core/curve/supersingular.h"
namespace isosign {
const bool kUsed48 = [] {
  Link(&IsSupersingular);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 49
#include "core/field/backend.h"
namespace isosign {
const bool kUsed49 = [] {
  Complete<Backend>();
  Named<decltype(Backend::name)>();
  Named<decltype(Backend::lanes)>();
  Named<decltype(Backend::kernels)>();
  Named<decltype(Backend::scalar)>();
  Link(&FindBackend);
  Link(&AvailableBackends);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 50
#include "core/field/divsteps.h"
namespace isosign {
const bool kUsed50 = [] {
  Link(&InvertModulo);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 51
#include "core/field/element.h"
namespace isosign {
const bool kUsed51 = [] {
  Complete<Element>();
  Named<decltype(Element::re)>();
  Named<decltype(Element::im)>();
  using isosign::IsEqual;
  using isosign::IsLess;
  Link(&ReadBelow);
  using isosign::Encode;
  Link(&ReadElement);
  Link(&ScalarSize);
  Link(&EncodeScalar);
  Link(&ReadScalar);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 52
#include "core/field/field.h"
namespace isosign {
const bool kUsed52 = [] {
  Complete<Field>();
  Link(&Field::WithSize);
  Link(&Field::Scalar);
  Link(&Field::prime);
  Link(&Field::kernels);
  Link(&Field::size);
  Link(&Field::lanes);
  Link(&Field::groups);
  Link(&Field::fp_limbs);
  Link(&Field::r_squared);
  Complete<Mask>();
  Link(&Mask::operator[]);
  Link(&Mask::Set);
  Link(&Mask::group);
  Link(&Mask::SetGroup);
  Link(&Mask::AllVartime);
  Link(&Mask::AnyVartime);
  Link(&Mask::operator~);
  Link(&Mask::operator&);
  Link(&Mask::operator|);
  Link(&Mask::operator&=);
  using isosign::Column;
  Named<Fp>();
  Named<Fp2>();
  Link(&Real);
  Link(&Imaginary);
  Link(&Complex);
  Link(&Conjugate);
  Link(&Norm);
  using isosign::operator*;
  using isosign::IsLess;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 53
#include "core/field/integer.h"
namespace isosign {
const bool kUsed53 = [] {
  Named<Uint128>();
  Complete<Integer>();
  Named<decltype(Integer::kWords)>();
  Named<decltype(Integer::kBits)>();
  Link(&Integer::FromBytes);
  Link(&Integer::ToBytes);
  Link(&Integer::Bits);
  Link(&Integer::WordAt);
  Link(&Integer::LowBits);
  Link(&Integer::BitLengthVartime);
  Named<decltype(Integer::word)>();
  Link(&operator+);
  Link(&SubtractFrom);
  Link(&operator-);
  using isosign::operator*;
  Link(&operator>>);
  Link(&operator<<);
  using isosign::IsLess;
  using isosign::IsEqual;
  using isosign::Select;
  Link(&SubtractIfAtLeast);
  Link(&TimesPower);
  Named<decltype(kSampleSize)>();
  Link(&SampleBelow);
  Link(&InverseOfWord);
  Link(&BytesForBits);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 54
#include "core/field/inverter.h"
namespace isosign {
const bool kUsed54 = [] {
  Complete<Fraction>();
  Named<decltype(Fraction::numerator)>();
  Named<decltype(Fraction::denominator)>();
  Complete<Inverter>();
  Named<decltype(Inverter::Sharing::kShared)>();
  Named<decltype(Inverter::Sharing::kAlone)>();
  Link(&Inverter::inversions);
  Link(&Inverter::elements);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 55
#include "core/field/kernels.h"
namespace isosign {
const bool kUsed55 = [] {
  Named<Limb>();
  Complete<DegreeKernels>();
  Named<decltype(DegreeKernels::kMapElements)>();
  Named<decltype(DegreeKernels::multiply)>();
  Named<decltype(DegreeKernels::codomain)>();
  Named<decltype(DegreeKernels::evaluate)>();
  Complete<Kernels>();
  Named<Kernels::Unary>();
  Named<Kernels::Binary>();
  Named<decltype(Kernels::lanes)>();
  Named<decltype(Kernels::limbs)>();
  Named<decltype(Kernels::radix)>();
  Named<decltype(Kernels::fp_add)>();
  Named<decltype(Kernels::fp_subtract)>();
  Named<decltype(Kernels::fp_multiply)>();
  Named<decltype(Kernels::fp_square)>();
  Named<decltype(Kernels::fp_canonical)>();
  Named<decltype(Kernels::fp_swap)>();
  Named<decltype(Kernels::fp2_multiply)>();
  Named<decltype(Kernels::fp2_square)>();
  Named<decltype(Kernels::ladder_step)>();
  Named<decltype(Kernels::fixed_ladder_step)>();
  Named<decltype(Kernels::mixed_ladder_step)>();
  Link(&Kernels::OfDegree);
  Named<decltype(Kernels::degree)>();
  Named<decltype(Kernels::affine_four)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 56
#include "core/field/lazy.h"
namespace isosign {
const bool kUsed56 = [] {
  using isosign::kernel::Lazy;
  using isosign::kernel::Halve;
  using isosign::kernel::operator+;
  using isosign::kernel::operator-;
  using isosign::kernel::Twice;
  using isosign::kernel::SetProduct;
  using isosign::kernel::SetSquare;
  using isosign::kernel::operator*;
  using isosign::kernel::Square;
  using isosign::kernel::Swap;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 57
#include "core/field/limb_buffer.h"
namespace isosign {
const bool kUsed57 = [] {
  Complete<LimbBuffer>();
  Link(&LimbBuffer::operator=);
  Link(&LimbBuffer::size);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 58
#include "core/field/modulus.h"
namespace isosign {
const bool kUsed58 = [] {
  using isosign::Modulus;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 59
#include "core/field/prime.h"
namespace isosign {
const bool kUsed59 = [] {
  Complete<Prime>();
  Link(&Prime::Exponent);
  Link(&Prime::Order);
  Link(&Prime::ScalarBits);
  Link(&Prime::fp_size);
  Link(&Prime::fp2_size);
  Named<decltype(Prime::name)>();
  Named<decltype(Prime::a)>();
  Named<decltype(Prime::b)>();
  Named<decltype(Prime::c)>();
  Named<decltype(Prime::p)>();
  Named<decltype(Prime::bits)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 60
#include "core/field/roots.h"
namespace isosign {
const bool kUsed60 = [] {
  Link(&Power);
  using isosign::IsSquare;
  Link(&SquareRoot);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 61
#include "core/field/timing.h"
namespace isosign {
const bool kUsed61 = [] {
  using isosign::TimeKernel;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 62
#include "core/isogeny/formulas.h"
namespace isosign {
const bool kUsed62 = [] {
  using isosign::kernel::Isogeny2;
  using isosign::kernel::Isogeny3;
  using isosign::kernel::Isogeny4;
  using isosign::kernel::AffineIsogeny4;
  using isosign::kernel::Isogeny5;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 63
#include "core/isogeny/plan.h"
namespace isosign {
const bool kUsed63 = [] {
  Named<decltype(StepForm::kCheaper)>();
  Named<decltype(StepForm::kProjective)>();
  Named<decltype(StepForm::kAffine)>();
  Complete<WalkPlan>();
  Named<decltype(WalkPlan::affine)>();
  Named<decltype(WalkPlan::step)>();
  Named<decltype(WalkPlan::strategy)>();
  Named<decltype(WalkPlan::step_cost)>();
  Named<decltype(WalkPlan::evaluate_cost)>();
  Link(&WalkSteps);
  Link(&PlanWalk);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 64
#include "core/isogeny/strategy.h"
namespace isosign {
const bool kUsed64 = [] {
  Complete<Strategy>();
  Named<decltype(Strategy::split)>();
  Named<decltype(Strategy::depth)>();
  Named<decltype(Strategy::cost)>();
  Link(&OptimalStrategy);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 65
#include "core/isogeny/walk.h"
namespace isosign {
const bool kUsed65 = [] {
  Complete<Isogeny>();
  Named<decltype(Isogeny::codomain)>();
  Named<decltype(Isogeny::images)>();
  Named<decltype(Isogeny::valid)>();
  Link(&Walk);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 66
#include "core/isogeny/workspace.h"
namespace isosign {
const bool kUsed66 = [] {
  Complete<Workspace>();
  Link(&Workspace::Size);
  Link(&Workspace::domain);
  Link(&Workspace::base);
  Link(&Workspace::curve);
  Link(&Workspace::map);
  Link(&Workspace::point);
  Link(&Workspace::SetBase);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 67
#include "core/schemes/algorithm.h"
namespace isosign {
const bool kUsed67 = [] {
  using isosign::Task;
  Complete<Verdict>();
  Link(&Verdict::Valid);
  Link(&Verdict::Invalid);
  Link(&Verdict::valid);
  Link(&Verdict::reason);
  Complete<KeyPair>();
  Named<decltype(KeyPair::private_key)>();
  Named<decltype(KeyPair::public_key)>();
  Link(&Fingerprint);
  Complete<Signer>();
  Link(&Signer::Sign);
  Link(&Signer::prover);
  Complete<Verifier>();
  Link(&Verifier::Verify);
  Link(&Verifier::proof_checker);
  Named<decltype(Operation::kGenerate)>();
  Named<decltype(Operation::kSign)>();
  Named<decltype(Operation::kVerify)>();
  Named<decltype(Operation::kProve)>();
  Named<decltype(Operation::kCheckProof)>();
  Complete<Algorithm>();
  Link(&Algorithm::info);
  Link(&Algorithm::Cost);
  Link(&Algorithm::Generate);
  Link(&Algorithm::LoadSigner);
  Link(&Algorithm::LoadVerifier);
  Link(&Algorithm::Recognizes);
  Link(&Algorithm::KeyHint);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 68
#include "core/schemes/chaum/chaum.h"
namespace isosign {
const bool kUsed68 = [] {
  Link(&ChaumP256);
  Link(&ChaumMessagePoint);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 69
#include "core/schemes/chaum/hash_to_curve.h"
namespace isosign {
const bool kUsed69 = [] {
  Link(&p256::ExpandMessage);
  Link(&p256::HashToCurveVartime);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 70
#include "core/schemes/envelope.h"
namespace isosign {
const bool kUsed70 = [] {
  Named<decltype(kKeyHeaderSize)>();
  Named<decltype(kKeyHintSize)>();
  Named<decltype(kSignatureHeaderSize)>();
  Complete<EnvelopedAlgorithm>();
  Link(&EnvelopedAlgorithm::info);
  Link(&EnvelopedAlgorithm::Recognizes);
  Link(&EnvelopedAlgorithm::KeyHint);
  Link(&EnvelopedAlgorithm::WrapKey);
  Link(&EnvelopedAlgorithm::UnwrapKey);
  Link(&EnvelopedAlgorithm::CheckPair);
  Link(&EnvelopedAlgorithm::SignatureHeader);
  Link(&EnvelopedAlgorithm::CheckHeader);
  Link(&EnvelopedAlgorithm::BadPublicKey);
  Link(&EnvelopedAlgorithm::BadPrivateKey);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 71
#include "core/schemes/info.h"
namespace isosign {
const bool kUsed71 = [] {
  Named<decltype(Kind::kSignature)>();
  Named<decltype(Kind::kUndeniable)>();
  Named<decltype(Security::kStandard)>();
  Named<decltype(Security::kExperimental)>();
  Named<decltype(Security::kBroken)>();
  Link(&SecurityName);
  Complete<AlgorithmInfo>();
  Named<decltype(AlgorithmInfo::name)>();
  Named<decltype(AlgorithmInfo::kind)>();
  Named<decltype(AlgorithmInfo::security)>();
  Named<decltype(AlgorithmInfo::security_note)>();
  Named<decltype(AlgorithmInfo::digest)>();
  Named<decltype(AlgorithmInfo::binds_context)>();
  Named<decltype(AlgorithmInfo::max_public_key_size)>();
  Named<decltype(AlgorithmInfo::max_signature_size)>();
  Named<decltype(kSidhAttackNote)>();
  Link(&CheckAllowed);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 72
#include "core/schemes/isopok/isopok.h"
namespace isosign {
const bool kUsed72 = [] {
  Link(&MakeIsopok);
  Link(&MakeHybrid);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 73
#include "core/schemes/isopok/rounds.h"
namespace isosign {
const bool kUsed73 = [] {
  Complete<isopok::SigningKey>();
  Named<decltype(isopok::SigningKey::secret)>();
  Named<decltype(isopok::SigningKey::kernel)>();
  Named<decltype(isopok::SigningKey::e1)>();
  Named<decltype(isopok::SigningKey::phi)>();
  Complete<isopok::VerifyingKey>();
  Named<decltype(isopok::VerifyingKey::e0)>();
  Named<decltype(isopok::VerifyingKey::e1)>();
  Complete<isopok::Bottom>();
  Named<decltype(isopok::Bottom::e2)>();
  Named<decltype(isopok::Bottom::kernel)>();
  Complete<isopok::SquareRound>();
  Named<decltype(isopok::SquareRound::key)>();
  Named<decltype(isopok::SquareRound::psi)>();
  Named<decltype(isopok::SquareRound::j2)>();
  Named<decltype(isopok::SquareRound::j3)>();
  Named<decltype(isopok::SquareRound::e2)>();
  Named<decltype(isopok::SquareRound::bottom_kernel)>();
  Complete<isopok::OpeningRound>();
  Named<decltype(isopok::OpeningRound::square)>();
  Named<decltype(isopok::OpeningRound::bottom)>();
  Complete<isopok::VerticalRound>();
  Named<decltype(isopok::VerticalRound::domain)>();
  Named<decltype(isopok::VerticalRound::kernel)>();
  Named<decltype(isopok::VerticalRound::j)>();
  Complete<isopok::BottomRound>();
  Named<decltype(isopok::BottomRound::bottom)>();
  Named<decltype(isopok::BottomRound::j2)>();
  Named<decltype(isopok::BottomRound::j3)>();
  Complete<isopok::Steps>();
  Named<decltype(isopok::Steps::expand_key)>();
  Named<decltype(isopok::Steps::square)>();
  Named<decltype(isopok::Steps::open_bottom)>();
  Named<decltype(isopok::Steps::check_key)>();
  Named<decltype(isopok::Steps::walk_vertical)>();
  Named<decltype(isopok::Steps::walk_bottom)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 74
#include "core/schemes/isopok/scheme.h"
namespace isosign {
const bool kUsed74 = [] {
  Named<decltype(isopok::Side::kLeft)>();
  Named<decltype(isopok::Side::kBottom)>();
  Named<decltype(isopok::Side::kRight)>();
  Complete<isopok::RoundSecrets>();
  Named<decltype(isopok::RoundSecrets::seed)>();
  Named<decltype(isopok::RoundSecrets::r3)>();
  Complete<isopok::LeftSide>();
  Named<decltype(isopok::LeftSide::r2)>();
  Named<decltype(isopok::LeftSide::psi)>();
  Complete<isopok::Commitments>();
  Named<decltype(isopok::Commitments::c2)>();
  Named<decltype(isopok::Commitments::c3)>();
  Complete<isopok::Scheme>();
  Link(&isopok::Scheme::Cost);
  Link(&isopok::Scheme::Generate);
  Link(&isopok::Scheme::LoadSigner);
  Link(&isopok::Scheme::LoadVerifier);
  Link(&isopok::Scheme::seed_size);
  Link(&isopok::Scheme::hash_size);
  Link(&isopok::Scheme::ResponseSize);
  Link(&isopok::Scheme::MasterSeed);
  Link(&isopok::Scheme::Salt);
  Link(&isopok::Scheme::SecretsOf);
  Link(&isopok::Scheme::Expand);
  Link(&isopok::Scheme::CommitToE2);
  Link(&isopok::Scheme::CommitToE3);
  Link(&isopok::Scheme::Challenge);
  Link(&isopok::Scheme::SidesOf);
  Named<decltype(isopok::Scheme::prime)>();
  Named<decltype(isopok::Scheme::rounds)>();
  Named<decltype(isopok::Scheme::steps)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 75
#include "core/schemes/private_key.h"
namespace isosign {
const bool kUsed75 = [] {
  Link(&SamplePrivateKey);
  Link(&ReadPrivateKey);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 76
#include "core/schemes/registry.h"
namespace isosign {
const bool kUsed76 = [] {
  Link(&Algorithms);
  Link(&DefaultAlgorithm);
  Link(&FindAlgorithm);
  Link(&AlgorithmOfKey);
  Link(&AlgorithmPrimes);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 77
#include "core/schemes/sidh/compressed.h"
namespace isosign {
const bool kUsed77 = [] {
  Complete<CompressedSidh>();
  Link(&CompressedSidh::Find);
  Link(&CompressedSidh::secret_size);
  Link(&CompressedSidh::public_key_size);
  Link(&CompressedSidh::peer_public_key_size);
  Link(&CompressedSidh::MakeSecret);
  Link(&CompressedSidh::PublicKey);
  Link(&CompressedSidh::Validate);
  Link(&CompressedSidh::Agree);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 78
#include "core/schemes/sidh/fault.h"
namespace isosign {
const bool kUsed78 = [] {
  using isosign::RequireVartime;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 79
#include "core/schemes/sidh/hybrid.h"
namespace isosign {
const bool kUsed79 = [] {
  Complete<HybridSidh>();
  Link(&HybridSidh::Find);
  Link(&HybridSidh::secret_size);
  Link(&HybridSidh::public_key_size);
  Link(&HybridSidh::peer_public_key_size);
  Link(&HybridSidh::MakeSecret);
  Link(&HybridSidh::PublicKey);
  Link(&HybridSidh::Validate);
  Link(&HybridSidh::Agree);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 80
#include "core/schemes/sidh/keys.h"
namespace isosign {
const bool kUsed80 = [] {
  Complete<SidhKeys>();
  Link(&SidhKeys::Of);
  Link(&SidhKeys::image_cost);
  Link(&SidhKeys::Kernel);
  Link(&SidhKeys::Image);
  Link(&SidhKeys::Check);
  Link(&SidhKeys::Generate);
  Link(&SidhKeys::ReadPrivateKey);
  Link(&SidhKeys::LoadPublicKey);
  using isosign::Normalize;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 81
#include "core/schemes/sidh/sidh.h"
namespace isosign {
const bool kUsed81 = [] {
  Named<decltype(Side::kAlice)>();
  Named<decltype(Side::kBob)>();
  Named<decltype(Validation::kValidate)>();
  Named<decltype(Validation::kSkip)>();
  Complete<Sidh>();
  Link(&Sidh::Find);
  Link(&Sidh::info);
  Link(&Sidh::prime);
  Link(&Sidh::ell);
  Link(&Sidh::secret_size);
  Link(&Sidh::public_key_size);
  Link(&Sidh::peer_public_key_size);
  Link(&Sidh::MakeSecret);
  Link(&Sidh::ReadSecret);
  Link(&Sidh::PublicKey);
  Link(&Sidh::Validate);
  Link(&Sidh::Agree);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 82
#include "core/schemes/sidh/signature.h"
namespace isosign {
const bool kUsed82 = [] {
  Complete<SidhSignature>();
  Link(&SidhSignature::Generate);
  Link(&SidhSignature::LoadSigner);
  Link(&SidhSignature::LoadVerifier);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 83
#include "core/schemes/sidh/validator.h"
namespace isosign {
const bool kUsed83 = [] {
  Complete<SidhValidator>();
  Link(&SidhValidator::Validate);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 84
#include "core/schemes/sidh_sign/rounds.h"
namespace isosign {
const bool kUsed84 = [] {
  Named<decltype(sidh_sign::Side::kVerticals)>();
  Named<decltype(sidh_sign::Side::kBottom)>();
  Link(&sidh_sign::ResponseEll);
  Complete<sidh_sign::Opening>();
  Named<decltype(sidh_sign::Opening::e2)>();
  Named<decltype(sidh_sign::Opening::image)>();
  Named<decltype(sidh_sign::Opening::response)>();
  Complete<sidh_sign::SignerRound>();
  Named<decltype(sidh_sign::SignerRound::secret_kernel)>();
  Named<decltype(sidh_sign::SignerRound::psi)>();
  Named<decltype(sidh_sign::SignerRound::basis)>();
  Named<decltype(sidh_sign::SignerRound::dual_kernel)>();
  Named<decltype(sidh_sign::SignerRound::bottom_kernel)>();
  Complete<sidh_sign::VerifierRound>();
  Named<decltype(sidh_sign::VerifierRound::e1)>();
  Named<decltype(sidh_sign::VerifierRound::budget)>();
  Named<decltype(sidh_sign::VerifierRound::fault)>();
  using isosign::sidh_sign::SidedSteps;
  Complete<sidh_sign::Steps>();
  Link(&sidh_sign::Steps::Of);
  Named<decltype(sidh_sign::Steps::commit)>();
  Named<decltype(sidh_sign::Steps::respond)>();
  Named<decltype(sidh_sign::Steps::check)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 85
#include "core/schemes/sidh_sign/sidh_sign.h"
namespace isosign {
const bool kUsed85 = [] {
  Link(&MakeSidhSign);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 86
#include "core/schemes/sidh_sign/transcript.h"
namespace isosign {
const bool kUsed86 = [] {
  Link(&sidh_sign::SideOf);
  using isosign::sidh_sign::Challenge;
  Link(&sidh_sign::OpeningSize);
  Link(&sidh_sign::AppendOpening);
  Link(&sidh_sign::ReadOpening);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 87
#include "core/schemes/sius/encoding.h"
namespace isosign {
const bool kUsed87 = [] {
  Link(&sius::SignatureSize);
  Link(&sius::PackSignature);
  Link(&sius::UnpackSignature);
  Link(&sius::Encode);
  Link(&sius::ReadFace);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 88
#include "core/schemes/sius/rounds.h"
namespace isosign {
const bool kUsed88 = [] {
  Complete<sius::SigningKey>();
  Named<decltype(sius::SigningKey::secret)>();
  Named<decltype(sius::SigningKey::kernel)>();
  Named<decltype(sius::SigningKey::a)>();
  Named<decltype(sius::SigningKey::message_basis)>();
  Named<decltype(sius::SigningKey::blinding_basis)>();
  Complete<sius::SignRound>();
  Named<decltype(sius::SignRound::key)>();
  Named<decltype(sius::SignRound::message)>();
  Named<decltype(sius::SignRound::signature)>();
  Complete<sius::Face>();
  Named<decltype(sius::Face::a)>();
  Named<decltype(sius::Face::message_kernel)>();
  Named<decltype(sius::Face::j_ac)>();
  Named<decltype(sius::Face::j_mc)>();
  Named<decltype(sius::Face::j_amc)>();
  Complete<sius::ProofRound>();
  Named<decltype(sius::ProofRound::blinding)>();
  Named<decltype(sius::ProofRound::message_kernel)>();
  Named<decltype(sius::ProofRound::secret_kernel)>();
  Named<decltype(sius::ProofRound::face)>();
  Named<decltype(sius::ProofRound::key_kernel)>();
  Complete<sius::QuotientRound>();
  Named<decltype(sius::QuotientRound::domain)>();
  Named<decltype(sius::QuotientRound::blinding)>();
  Named<decltype(sius::QuotientRound::j)>();
  Complete<sius::ComparisonRound>();
  Named<decltype(sius::ComparisonRound::first)>();
  Named<decltype(sius::ComparisonRound::second)>();
  Complete<sius::Steps>();
  Named<decltype(sius::Steps::expand_key)>();
  Named<decltype(sius::Steps::sign)>();
  Named<decltype(sius::Steps::same_curve)>();
  Named<decltype(sius::Steps::blind)>();
  Named<decltype(sius::Steps::complete_face)>();
  Named<decltype(sius::Steps::reblind)>();
  Named<decltype(sius::Steps::quotient)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 89
#include "core/schemes/sius/scheme.h"
namespace isosign {
const bool kUsed89 = [] {
  Named<decltype(sius::kSeedSize)>();
  Complete<sius::Scheme>();
  Link(&sius::Scheme::Cost);
  Link(&sius::Scheme::Generate);
  Link(&sius::Scheme::LoadSigner);
  Link(&sius::Scheme::LoadVerifier);
  Link(&sius::Scheme::MessageScalar);
  Link(&sius::Scheme::MessageKernel);
  Link(&sius::Scheme::BlindingScalar);
  Link(&sius::Scheme::ReadSignature);
  Named<decltype(sius::Scheme::prime)>();
  Named<decltype(sius::Scheme::rounds)>();
  Named<decltype(sius::Scheme::keys)>();
  Named<decltype(sius::Scheme::steps)>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 90
#include "core/schemes/sius/sius.h"
namespace isosign {
const bool kUsed90 = [] {
  Link(&MakeSius);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 91
#include "core/schemes/standard/error_scope.h"
namespace isosign {
const bool kUsed91 = [] {
  Complete<OpenSslErrorScope>();
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 92
#include "core/schemes/standard/evp_algorithm.h"
namespace isosign {
const bool kUsed92 = [] {
  Named<EvpKey>();
  Named<EvpKeyContext>();
  Complete<EvpAlgorithm>();
  Link(&EvpAlgorithm::info);
  Link(&EvpAlgorithm::Cost);
  Link(&EvpAlgorithm::Generate);
  Link(&EvpAlgorithm::LoadSigner);
  Link(&EvpAlgorithm::LoadVerifier);
  Link(&EvpAlgorithm::Recognizes);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 93
#include "core/schemes/standard/p256.h"
namespace isosign {
const bool kUsed93 = [] {
  Named<decltype(p256::kScalarSize)>();
  Named<decltype(p256::kPointSize)>();
  Named<p256::Number>();
  Named<p256::Scratch>();
  Link(&p256::Group);
  Link(&p256::NewNumber);
  Link(&p256::NewScratch);
  Complete<p256::Scalar>();
  Link(&p256::Scalar::Decode);
  Link(&p256::Scalar::Derive);
  Link(&p256::Scalar::Copy);
  Link(&p256::Scalar::Encode);
  Link(&p256::Scalar::IsZero);
  Complete<p256::Point>();
  Link(&p256::Point::Generator);
  Link(&p256::Point::Decode);
  Link(&p256::Point::Encode);
  Link(&p256::Point::EncodeUncompressed);
  Link(&p256::Point::HasEncoding);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 94
#include "core/schemes/standard/standard.h"
namespace isosign {
const bool kUsed94 = [] {
  Link(&Ed25519);
  Link(&EcdsaP256);
  Link(&MlDsa65);
  Link(&CheckMlDsaAvailable);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 95
#include "core/schemes/statement.h"
namespace isosign {
const bool kUsed95 = [] {
  Named<decltype(kMaxContextSize)>();
  Named<decltype(kMaxMessageSize)>();
  Complete<Statement>();
  Link(&Statement::FromMessage);
  Link(&Statement::FromDigest);
  Link(&Statement::data);
  Link(&Statement::context);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 96
#include "core/schemes/undeniable.h"
namespace isosign {
const bool kUsed96 = [] {
  Named<decltype(kVerifierCommitmentSize)>();
  Named<decltype(kNonceSize)>();
  Named<decltype(ProofKind::kConfirm)>();
  Named<decltype(ProofKind::kDisavow)>();
  Complete<Claim>();
  Named<decltype(Claim::kind)>();
  Named<decltype(Claim::statement)>();
  Named<decltype(Claim::signature)>();
  Complete<Opening>();
  Named<decltype(Opening::challenge)>();
  Named<decltype(Opening::nonce)>();
  Complete<ProofKey>();
  Link(&ProofKey::algorithm_name);
  Link(&ProofKey::public_key);
  Complete<Responder>();
  Link(&Responder::Respond);
  Complete<Commitment>();
  Named<decltype(Commitment::bytes)>();
  Named<decltype(Commitment::responder)>();
  Complete<Prover>();
  Link(&Prover::Commit);
  Complete<Transcript>();
  Named<decltype(Transcript::verifier_commitment)>();
  Named<decltype(Transcript::commitment)>();
  Named<decltype(Transcript::challenge)>();
  Named<decltype(Transcript::response)>();
  Complete<ProofChecker>();
  Link(&ProofChecker::CheckForm);
  Link(&ProofChecker::MakeChallenge);
  Link(&ProofChecker::CheckProof);
  Complete<ProofSigner>();
  Link(&ProofSigner::CheckRequest);
  Link(&ProofSigner::Commit);
  Link(&ProofSigner::commitment);
  Link(&ProofSigner::Respond);
  Complete<ProofVerifier>();
  Link(&ProofVerifier::Start);
  Link(&ProofVerifier::CheckForm);
  Link(&ProofVerifier::commitment);
  Link(&ProofVerifier::opening);
  Link(&ProofVerifier::Check);
  Complete<UndeniableVerifier>();
  Link(&UndeniableVerifier::Verify);
  Link(&UndeniableVerifier::proof_checker);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 97
#include "core/schemes/yoo/rounds.h"
namespace isosign {
const bool kUsed97 = [] {
  Named<decltype(yoo::kHashSize)>();
  Named<decltype(yoo::Side::kVerticals)>();
  Named<decltype(yoo::Side::kBottom)>();
  Complete<yoo::Round>();
  Named<decltype(yoo::Round::secret_kernel)>();
  Named<decltype(yoo::Round::public_key)>();
  Named<decltype(yoo::Round::budget)>();
  Named<decltype(yoo::Round::r)>();
  Named<decltype(yoo::Round::bottom_kernel)>();
  Named<decltype(yoo::Round::bottom_subgroup)>();
  Named<decltype(yoo::Round::has_basis)>();
  Named<decltype(yoo::Round::e1)>();
  Named<decltype(yoo::Round::j2)>();
  Named<decltype(yoo::Round::hashes)>();
  Complete<yoo::RoundSteps>();
  Named<decltype(yoo::RoundSteps::commit)>();
  Named<decltype(yoo::RoundSteps::verticals)>();
  Named<decltype(yoo::RoundSteps::bottom)>();
  Complete<yoo::Responses>();
  Link(&yoo::Responses::Size);
  Link(&yoo::Responses::Encode);
  Link(&yoo::Responses::Read);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 98
#include "core/schemes/yoo/yoo.h"
namespace isosign {
const bool kUsed98 = [] {
  Named<decltype(YooForm::kPlain)>();
  Named<decltype(YooForm::kCompressed)>();
  Link(&MakeYoo);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 99
#include "core/torsion/cost.h"
namespace isosign {
const bool kUsed99 = [] {
  Link(&WalkCost);
  Link(&LadderCost);
  Link(&StartLadderCost);
  Link(&MultiplyCost);
  Link(&FindBasisCost);
  Link(&PairingCost);
  Link(&LogarithmCost);
  Link(&DecomposeKernelCost);
  Link(&DecomposeBasisCost);
  Link(&DecomposeImageCost);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 100
#include "core/torsion/decompose.h"
namespace isosign {
const bool kUsed100 = [] {
  Link(&DecomposeKernel);
  Link(&DecomposePoint);
  Link(&DecomposeBasis);
  Link(&DecomposeImage);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 101
#include "core/torsion/find_basis.h"
namespace isosign {
const bool kUsed101 = [] {
  Complete<FoundBasis>();
  Named<decltype(FoundBasis::basis)>();
  Named<decltype(FoundBasis::valid)>();
  Named<decltype(FoundBasis::last_candidate)>();
  Link(&FindBasisVartime);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 102
#include "core/torsion/logarithm.h"
namespace isosign {
const bool kUsed102 = [] {
  Link(&Logarithm);
  Link(&LogarithmStrategy);
  Link(&LogarithmTableSize);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 103
#include "core/torsion/pairing.h"
namespace isosign {
const bool kUsed103 = [] {
  Complete<SignedPoint>();
  Named<decltype(SignedPoint::x)>();
  Named<decltype(SignedPoint::y)>();
  using isosign::Lift;
  Link(&TatePairings);
  Link(&RaiseToPower);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 104
#include "core/torsion/scalars.h"
namespace isosign {
const bool kUsed104 = [] {
  Complete<Coordinates>();
  Named<decltype(Coordinates::p)>();
  Named<decltype(Coordinates::q)>();
  Complete<Matrix>();
  Named<decltype(Matrix::p)>();
  Named<decltype(Matrix::q)>();
  Complete<Scalars>();
  Link(&Scalars::Of);
  Link(&Scalars::order);
  Link(&Scalars::Reduce);
  Link(&Scalars::Add);
  Link(&Scalars::Subtract);
  Link(&Scalars::Negate);
  Link(&Scalars::IsUnit);
  Link(&Scalars::Apply);
  Link(&Scalars::Determinant);
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 105
#include "core/torsion/search_budget.h"
namespace isosign {
const bool kUsed105 = [] {
  Complete<SearchBudget>();
  Link(&SearchBudget::Spend);
  Link(&SearchBudget::overspent);
  Named<decltype(SearchBudget::kFault)>();
  using isosign::ChargeSearch;
  return true;
}();
}
#endif

#if ONLY == 0 || ONLY == 106
#include "core/torsion/subgroup.h"
namespace isosign {
const bool kUsed106 = [] {
  Complete<Subgroup>();
  Named<decltype(Subgroup::index)>();
  Link(&SubgroupCount);
  Link(&SubgroupOf);
  Link(&CoordinatesOf);
  Link(&LiesAlongQ);
  Link(&LieAlongQ);
  Link(&SampleSubgroup);
  Link(&SubgroupSize);
  Link(&EncodeSubgroup);
  Link(&ReadSubgroup);
  Link(&Generator);
  Link(&StartGenerator);
  Link(&DualKernelPreimage);
  return true;
}();
}
#endif
// clang-format on

int main() { std::printf("%d functions\n", functions); }
