// The verifier's side of Confirm and Disavow, against signers that misbehave.

#include "client/proof.h"

#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <vector>

#include "tests/client/keys.h"
#include "tests/client/mock_server.h"

namespace isosign {
namespace {

using ::testing::HasSubstr;
using Code = absl::StatusCode;

// The signer's end of one stream, after move 1. Disavow's messages have the
// same wire format as Confirm's, so scripts are written with the latter.
struct Session {
  // Move 2 for `claim`; null if the claim is false.
  std::unique_ptr<ProofSigner> Commit(const Claim& claim) const {
    return TestEngine()
        .Run(ProofSigner::Commit(*key->signer, claim, verifier_commitment,
                                 FreshEntropy()))
        .value();
  }
  void SendCommitment(ByteView bytes) const {
    v1::ConfirmResponse reply;
    reply.mutable_commitment()->set_commitment(ToString(bytes));
    send(reply);
  }
  void SendResponse(ByteView bytes) const {
    v1::ConfirmResponse reply;
    reply.mutable_response()->set_response(ToString(bytes));
    send(reply);
  }
  void Decline() const {
    v1::ConfirmResponse reply;
    reply.mutable_declined();
    send(reply);
  }
  // Plays honestly up to move 4, which it returns; none if it declined.
  std::optional<Bytes> PlayThreeMoves() {
    const std::unique_ptr<ProofSigner> signer = Commit(claim);
    if (signer == nullptr) {
      Decline();
      return std::nullopt;
    }
    commitment = ToBytes(signer->commitment());
    SendCommitment(commitment);
    return signer->Respond(receive().value()).value();
  }

  grpc::ServerContext& context;
  const TestKey* key;
  Claim claim;
  Bytes verifier_commitment;
  std::function<void(const v1::ConfirmResponse&)> send;
  std::function<std::optional<Opening>()> receive;
  Bytes commitment;
};

using Script = std::function<grpc::Status(Session&)>;

grpc::Status Honest(Session& session) {
  if (const auto response = session.PlayThreeMoves()) {
    session.SendResponse(*response);
  }
  return grpc::Status::OK;
}

grpc::Status CorruptResponse(Session& session) {
  if (auto response = session.PlayThreeMoves()) {
    response->back() ^= 1;
    session.SendResponse(*response);
  }
  return grpc::Status::OK;
}

class MockSigner final : public v1::SignerService::Service {
 public:
  grpc::Status Confirm(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::ConfirmResponse, v1::ConfirmRequest>* stream)
      override {
    return Serve(ProofKind::kConfirm, *context, *stream);
  }
  grpc::Status Disavow(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::DisavowResponse, v1::DisavowRequest>* stream)
      override {
    return Serve(ProofKind::kDisavow, *context, *stream);
  }

  std::map<Bytes, const TestKey*> keys;  // By fingerprint.
  Script script = Honest;
  std::atomic<int> streams = 0;

 private:
  template <class Reply, class Request>
  grpc::Status Serve(ProofKind kind, grpc::ServerContext& context,
                     grpc::ServerReaderWriter<Reply, Request>& stream) {
    ++streams;
    Request first;
    if (!stream.Read(&first)) return grpc::Status::CANCELLED;
    const v1::ProofClaim& claim = first.claim();
    const auto found = keys.find(ToBytes(claim.fingerprint()));
    if (found == keys.end()) return {grpc::NOT_FOUND, "no such version"};
    const Statement statement =
        Statement::FromDigest(
            found->second->algorithm->info(), DigestKind::kSha512,
            AsBytes(claim.digest().sha512()), AsBytes(claim.context()))
            .value();
    Session session{
        .context = context,
        .key = found->second,
        .claim = {kind, statement, ToBytes(claim.signature())},
        .verifier_commitment = ToBytes(claim.verifier_commitment()),
    };
    session.send = [&](const v1::ConfirmResponse& move) {
      Reply reply;
      reply.ParseFromString(move.SerializeAsString());
      reply.set_key_version(99);  // The verifier must not believe it.
      stream.Write(reply);
    };
    session.receive = [&]() -> std::optional<Opening> {
      Request request;
      if (!stream.Read(&request)) return std::nullopt;
      return Opening{ToBytes(request.opening().challenge()),
                     ToBytes(request.opening().nonce())};
    };
    return script(session);
  }
};

class ProofFixture : public ::testing::Test {
 protected:
  ProofFixture() {
    for (const TestKey* key : {&older_, &newer_}) {
      signer_.keys[Fingerprint(key->key.encoded)] = key;
    }
  }

  // A claim about the older version's signature, which is true if `truthful`.
  Claim ClaimOf(ProofKind kind, bool truthful = true) const {
    const bool signed_it = (kind == ProofKind::kConfirm) == truthful;
    return {kind, older_.About(signed_it ? "a" : "b", "context"), signature_};
  }

  absl::StatusOr<ProofResult> Ask(const TrustedKey& key, const Claim& claim) {
    return RequestProof(*client_, "k", key, claim, options_);
  }

  const TestKey older_{"chaum-p256", 1};
  const TestKey newer_{"chaum-p256", 2};
  const TrustedKey one_ = TrustedKey::Load(TestEngine(), {older_.key}).value();
  const TrustedKey both_ =
      TrustedKey::Load(TestEngine(), {newer_.key, older_.key}).value();
  const Bytes signature_ = older_.Sign(older_.About("a", "context"));
  ProofOptions options_;
  MockSigner signer_;
  const MockServer server_{signer_};
  std::unique_ptr<Client> client_ =
      server_.Connect({.retry_for = std::chrono::seconds(0)});
};

class EitherProof : public ProofFixture,
                    public ::testing::WithParamInterface<ProofKind> {
 protected:
  absl::StatusOr<ProofResult> Against(Script script, bool truthful = true) {
    signer_.script = std::move(script);
    return Ask(one_, ClaimOf(GetParam(), truthful));
  }

  void ExpectCaught(Script script, const char* reason = "") {
    const ProofResult result = Against(std::move(script)).value();
    EXPECT_FALSE(result.holds);
    EXPECT_EQ(result.outcome, ProofOutcome::kWrongProof);
    EXPECT_NE(result.reason, "");
    EXPECT_THAT(result.reason, HasSubstr(reason));
  }
};

INSTANTIATE_TEST_SUITE_P(, EitherProof,
                         ::testing::Values(ProofKind::kConfirm,
                                           ProofKind::kDisavow));

TEST_P(EitherProof, ATrueClaimIsProved) {
  std::vector<uint32_t> told;
  options_.on_progress = [&](const PublicKey& key, size_t, size_t) {
    told.push_back(key.version);
  };
  const ProofResult result = Against(Honest).value();
  EXPECT_TRUE(result.holds);
  EXPECT_EQ(result.outcome, ProofOutcome::kProved);
  EXPECT_EQ(*result.key, older_.key);
  EXPECT_THAT(told, ::testing::Contains(1));
}

TEST_P(EitherProof, AFalseClaimIsDeclined) {
  const ProofResult result = Against(Honest, /*truthful=*/false).value();
  EXPECT_FALSE(result.holds);
  EXPECT_EQ(result.outcome, ProofOutcome::kDeclined);
}

TEST_P(EitherProof, GarbageNeedsNoSigner) {
  Claim claim = ClaimOf(GetParam());
  // No point has this x, which exceeds the prime.
  std::fill(claim.signature.begin() + 1, claim.signature.end(), 0xff);
  const ProofResult result = Ask(both_, claim).value();
  EXPECT_EQ(result.holds, GetParam() == ProofKind::kDisavow);
  EXPECT_EQ(result.outcome, ProofOutcome::kPlainlyFalse);
  EXPECT_EQ(signer_.streams, 0);
}

TEST_P(EitherProof, ABadlySavedSignatureGetsNoVerdict) {
  Claim claim = ClaimOf(GetParam());
  const std::string signature = ToString(claim.signature);
  for (const std::string& saved :
       {signature + "\n", signature.substr(1), Hex(claim.signature)}) {
    claim.signature = ToBytes(saved);
    EXPECT_THAT(Ask(both_, claim),
                FailsWith(absl::StatusCode::kInvalidArgument, "binary form"));
  }
  EXPECT_EQ(signer_.streams, 0);
}

TEST_P(EitherProof, AWrongResponseIsCaught) { ExpectCaught(CorruptResponse); }

TEST_P(EitherProof, AReplayedProofIsCaught) {
  Bytes commitment;
  Bytes response;
  ASSERT_TRUE(Against([&](Session& session) {
                response = session.PlayThreeMoves().value();
                commitment = session.commitment;
                session.SendResponse(response);
                return grpc::Status::OK;
              })->holds);
  ExpectCaught([&](Session& session) {
    session.SendCommitment(commitment);
    session.receive();
    session.SendResponse(response);
    return grpc::Status::OK;
  });
}

TEST_P(EitherProof, TheChallengeWaitsForACommitment) {
  std::promise<bool> opened;
  ExpectCaught(
      [&](Session& session) {
        session.SendResponse(Bytes(32));
        opened.set_value(session.receive().has_value());
        return grpc::Status::OK;
      },
      "did not begin with a commitment");
  EXPECT_FALSE(opened.get_future().get());
}

TEST_P(EitherProof, ASecondCommitmentIsCaught) {
  ExpectCaught(
      [](Session& session) {
        const Bytes response = session.PlayThreeMoves().value();
        session.SendCommitment(session.commitment);
        session.SendResponse(response);
        return grpc::Status::OK;
      },
      "did not respond");
}

TEST_P(EitherProof, DecliningAfterTheChallengeIsCaught) {
  ExpectCaught(
      [](Session& session) {
        session.PlayThreeMoves();
        session.Decline();
        return grpc::Status::OK;
      },
      "did not respond");
}

TEST_P(EitherProof, AFifthMoveIsCaught) {
  ExpectCaught(
      [](Session& session) {
        Honest(session);
        session.Decline();
        return grpc::Status::OK;
      },
      "after its last move");
}

TEST_P(EitherProof, StatusOkProvesNothing) {
  ExpectCaught([](Session&) { return grpc::Status::OK; }, "sent nothing");
  ExpectCaught(
      [](Session& session) {
        session.PlayThreeMoves();
        return grpc::Status::OK;
      },
      "stopped after its commitment");
}

TEST_P(EitherProof, AHangUpIsNoVerdict) {
  EXPECT_THAT(Against([](Session& session) {
                session.PlayThreeMoves();
                return grpc::Status(grpc::UNAVAILABLE, "stopping");
              }),
              FailsWith(Code::kUnavailable, "stopping"));
}

TEST_P(EitherProof, ARetryHasAFreshChallenge) {
  client_ = server_.Connect({.retry_for = std::chrono::minutes(1)});
  std::vector<Bytes> seen;
  const auto hang_up_once = [&](Session& session) {
    seen.push_back(session.verifier_commitment);
    if (seen.size() > 1) return Honest(session);
    session.PlayThreeMoves();
    return grpc::Status(grpc::UNAVAILABLE, "stopping");
  };
  EXPECT_EQ(Against(hang_up_once).value().outcome, ProofOutcome::kProved);
  ASSERT_EQ(seen.size(), 2);
  EXPECT_NE(seen[0], seen[1]);
}

TEST_P(EitherProof, AStallEndsAtOneDeadline) {
  options_.call.timeout = std::chrono::milliseconds(100);
  signer_.script = [](Session& session) { return Stall(session.context); };
  EXPECT_THAT(Ask(both_, ClaimOf(GetParam())),
              FailsWith(Code::kDeadlineExceeded, "before the deadline"));
  EXPECT_LE(signer_.streams, 1);
}

TEST_P(EitherProof, AStallAfterTheChallengeCanBeStopped) {
  std::stop_source stop;
  options_.call.stop = stop.get_token();
  EXPECT_THAT(Against([stop](Session& session) {
                session.PlayThreeMoves();
                stop.request_stop();
                return Stall(session.context);
              }),
              FailsWith(Code::kCancelled, ""));
}

using Versions = ProofFixture;

TEST_F(Versions, ConfirmNeedsAnyOne) {
  const Claim claim = ClaimOf(ProofKind::kConfirm);
  EXPECT_EQ(*Ask(both_, claim)->key, older_.key);
  signer_.keys.erase(Fingerprint(newer_.key.encoded));
  EXPECT_TRUE(Ask(both_, claim)->holds);
  EXPECT_THAT(Ask(both_, ClaimOf(ProofKind::kConfirm, false)),
              FailsWith(Code::kNotFound, "no such version"));
}

TEST_F(Versions, DisavowNeedsAll) {
  const ProofResult all = Ask(both_, ClaimOf(ProofKind::kDisavow)).value();
  EXPECT_TRUE(all.holds);
  EXPECT_EQ(all.key, nullptr);
  EXPECT_EQ(signer_.streams, 2);

  // The newer version truly did not sign, and proves it.
  const ProofResult own =
      Ask(both_, ClaimOf(ProofKind::kDisavow, false)).value();
  EXPECT_FALSE(own.holds);
  EXPECT_EQ(*own.key, older_.key);
}

TEST_F(Versions, ASignerCannotDisavowByForgettingAVersion) {
  signer_.keys.erase(Fingerprint(older_.key.encoded));
  EXPECT_THAT(Ask(both_, ClaimOf(ProofKind::kDisavow, false)),
              FailsWith(Code::kNotFound, "no such version"));
}

TEST_F(Versions, ASignerCannotDisavowWithAnotherKey) {
  signer_.keys[Fingerprint(older_.key.encoded)] = &newer_;
  signer_.script = [&](Session& session) {
    // ProofSigner would refuse an opening that was made for another key.
    const auto commitment =
        TestEngine()
            .Run(newer_.signer->prover()->Commit(
                session.claim, session.verifier_commitment, FreshEntropy()))
            .value();
    session.SendCommitment(commitment->bytes);
    session.SendResponse(
        commitment->responder->Respond(session.receive()->challenge).value());
    return grpc::Status::OK;
  };
  EXPECT_EQ(Ask(one_, ClaimOf(ProofKind::kDisavow, false))->outcome,
            ProofOutcome::kWrongProof);
}

TEST_F(Versions, AWrongProofIsNotHiddenByADecline) {
  signer_.script = CorruptResponse;
  const ProofResult result = Ask(both_, ClaimOf(ProofKind::kConfirm)).value();
  EXPECT_EQ(result.outcome, ProofOutcome::kWrongProof);
  EXPECT_EQ(*result.key, older_.key);
}

TEST_F(Versions, AWrongProofIsNotHiddenByAnError) {
  signer_.script = CorruptResponse;
  signer_.keys.erase(Fingerprint(newer_.key.encoded));
  EXPECT_EQ(Ask(both_, ClaimOf(ProofKind::kConfirm)).value().outcome,
            ProofOutcome::kWrongProof);
}

TEST_F(Versions, AWrongProofIsNotHiddenByHangingUp) {
  signer_.script = [&](Session& session) {
    if (session.key == &older_) return grpc::Status::CANCELLED;
    session.SendCommitment(AsBytes("no commitment"));
    session.receive();
    session.SendResponse(AsBytes("no response"));
    return grpc::Status::OK;
  };
  EXPECT_EQ(Ask(both_, ClaimOf(ProofKind::kConfirm)).value().outcome,
            ProofOutcome::kWrongProof);
}

}  // namespace
}  // namespace isosign
