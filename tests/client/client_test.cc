// The Client's calls, against servers that answer oddly or not at all.

#include "client/client.h"

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "client/backup.h"
#include "client/batch.h"
#include "tests/client/keys.h"
#include "tests/client/mock_server.h"

namespace isosign {
namespace {

using Code = absl::StatusCode;

// The key's name tells it what to do.
class OddSigner final : public v1::SignerService::Service {
  grpc::Status Sign(grpc::ServerContext* context,
                    const v1::SignRequest* request,
                    v1::SignResponse* reply) override {
    if (request->key_name() == "stall") return Stall(*context);
    if (request->key_name() == "down") {
      return {grpc::UNAVAILABLE, "the store is down"};
    }
    reply->set_signature(request->key_name() == "peer" ? context->peer()
                                                       : request->message());
    if (request->key_name() == "request id") {
      const auto id = context->client_metadata().find("x-request-id")->second;
      reply->set_signature(id.data(), id.size());
    }
    return grpc::Status::OK;
  }
  grpc::Status BatchSign(grpc::ServerContext* context,
                         const v1::BatchSignRequest* batch,
                         v1::BatchSignResponse* reply) override {
    for (const v1::SignRequest& request : batch->requests()) {
      Sign(context, &request, reply->add_results()->mutable_response());
    }
    return grpc::Status::OK;
  }
  // Like an older server, it ignores a request's algorithm and signature
  // format.
  grpc::Status Verify(grpc::ServerContext*, const v1::VerifyRequest* request,
                      v1::VerifyResponse* reply) override {
    reply->set_verdict(static_cast<v1::Verdict>(request->key_version()));
    reply->set_algorithm("ed25519");
    return grpc::Status::OK;
  }
  grpc::Status BatchVerify(grpc::ServerContext* context,
                           const v1::BatchVerifyRequest* batch,
                           v1::BatchVerifyResponse* reply) override {
    for (const v1::VerifyRequest& request : batch->requests()) {
      Verify(context, &request, reply->add_results()->mutable_response());
    }
    return grpc::Status::OK;
  }
  grpc::Status GetPublicKey(grpc::ServerContext*,
                            const v1::GetPublicKeyRequest*,
                            v1::GetPublicKeyResponse*) override {
    return grpc::Status::OK;
  }
};

v1::SignRequest Signing(const std::string& key_name,
                        const std::string& message = "") {
  v1::SignRequest request;
  request.set_key_name(key_name);
  request.set_message(message);
  return request;
}

class ClientTest : public ::testing::Test {
 protected:
  OddSigner signer_;
  const MockServer server_{signer_};
  const std::unique_ptr<Client> client_ = server_.Connect();
};

TEST_F(ClientTest, ThreadsShareAClient) {
  std::vector<std::jthread> threads(8);
  for (size_t id = 0; id < threads.size(); ++id) {
    threads[id] = std::jthread([&, id] {
      for (size_t i = 0; i < 20; ++i) {
        const std::string message = std::to_string(100 * id + i);
        EXPECT_EQ(client_->Sign(Signing("echo", message))->signature(),
                  message);
      }
    });
  }
}

TEST_F(ClientTest, EachClientHasItsOwnConnection) {
  const std::string peer = client_->Sign(Signing("peer"))->signature();
  EXPECT_EQ(client_->Sign(Signing("peer"))->signature(), peer);
  EXPECT_NE(server_.Connect()->Sign(Signing("peer"))->signature(), peer);
}

TEST_F(ClientTest, ACallHasADeadlineByDefault) {
  const auto client =
      server_.Connect({.timeout = std::chrono::milliseconds(50)});
  EXPECT_THAT(client->Sign(Signing("stall")),
              FailsWith(Code::kDeadlineExceeded, client->options().server));
}

TEST_F(ClientTest, ACallThatWasStoppedEarlyIsCancelled) {
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(client_->Sign(Signing("stall"), {.stop = stop.get_token()}),
              FailsWith(Code::kCancelled, ""));
}

TEST_F(ClientTest, TheServersOwnErrorPassesThrough) {
  const auto client = server_.Connect({.retry_for = std::chrono::seconds(0)});
  EXPECT_EQ(client->Sign(Signing("down")).status(),
            absl::UnavailableError("the store is down"));
}

TEST_F(ClientTest, OnlyValidAndInvalidAreVerdicts) {
  for (const int verdict : {0, 1, 2, 3}) {
    v1::VerifyRequest request;
    request.set_key_version(verdict);
    EXPECT_EQ(client_->Verify(request).ok(),
              verdict == v1::VERDICT_VALID || verdict == v1::VERDICT_INVALID);
  }
}

TEST_F(ClientTest, AVerdictMustEchoTheAlgorithmThatWasNamed) {
  std::vector<v1::VerifyRequest> requests(2);
  for (auto& request : requests) request.set_key_version(v1::VERDICT_VALID);
  requests[0].set_algorithm("ed25519");
  requests[1].set_algorithm("ml-dsa-65");
  const auto ignored = FailsWith(Code::kInvalidArgument, "ignored");
  EXPECT_TRUE(client_->Verify(requests[0]).ok());
  EXPECT_THAT(client_->Verify(requests[1]), ignored);
  const auto results = BatchVerify(*client_, requests);
  EXPECT_TRUE(results[0].ok());
  EXPECT_THAT(results[1], ignored);
}

TEST_F(ClientTest, AReplyMustEchoTheSignatureFormat) {
  const auto ignored = FailsWith(Code::kUnimplemented, "signature format");
  v1::SignRequest sign;
  sign.set_signature_format(v1::SIGNATURE_FORMAT_P1363);
  EXPECT_THAT(client_->Sign(sign), ignored);
  EXPECT_THAT(BatchSign(*client_, {&sign, 1})[0], ignored);

  v1::VerifyRequest verify;
  verify.set_key_version(v1::VERDICT_VALID);
  verify.set_signature_format(v1::SIGNATURE_FORMAT_P1363);
  EXPECT_THAT(client_->Verify(verify), ignored);
  EXPECT_THAT(BatchVerify(*client_, {&verify, 1})[0], ignored);
}

TEST_F(ClientTest, ARequestIdOfAnyBytesIsSentAsText) {
  v1::SignRequest request;
  request.set_key_name("request id");
  EXPECT_EQ(client_->Sign(request, {.request_id = "a\n\xff"})->signature(),
            R"(a\n\xff)");
}

TEST_F(ClientTest, AReplyWithNoKeyIsAnError) {
  EXPECT_THAT(client_->GetPublicKeys({}),
              FailsWith(Code::kInternal, "no public key"));
}

// A server under one CA, and a caller's files that a test can change.
class Reload : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(root_.data()), nullptr);
    for (const char* ca : {"/ours", "/foreign"}) {
      const std::string command =
          "'" ISOSIGN_DEV_CERTS "' '" + root_ + ca + "' alice >/dev/null";
      // NOLINTNEXTLINE(bugprone-command-processor): our own script.
      ASSERT_EQ(std::system(command.c_str()), 0);
    }
    server_.emplace(signer_,
                    MakeServerCredentials(Files("/ours/", "server")).value());
  }
  void TearDown() override { std::filesystem::remove_all(root_); }

  TlsFiles Files(const char* folder, const char* name) const {
    const std::string stem = root_ + folder + name;
    return {stem + ".crt", stem + ".key", root_ + folder + "ca.crt"};
  }

  std::string root_ = ::testing::TempDir() + "isosign-XXXXXX";
  OddSigner signer_;
  std::optional<MockServer> server_;
};

TEST_F(Reload, NewFilesServeTheSameClient) {
  const auto client = server_->Connect({.tls = Files("/foreign/", "alice")});
  EXPECT_THAT(client->Sign(Signing("echo")),
              FailsWith(Code::kUnavailable, "TLS trust"));
  std::filesystem::remove_all(root_ + "/foreign");
  std::filesystem::rename(root_ + "/ours", root_ + "/foreign");

  CallContext call(*client);
  call.get()->set_wait_for_ready(true);
  v1::SignResponse reply;
  EXPECT_EQ(client->Explain(client->signer_stub().Sign(
                call.get(), Signing("echo"), &reply)),
            absl::OkStatus());
}

TEST_F(Reload, BadFilesLeaveTheOldOnes) {
  ClientOptions options{.tls = Files("/ours/", "alice")};
  auto refused = std::make_shared<std::promise<void>>();
  std::future<void> was_refused = refused->get_future();
  options.tls_observer.on_load = [pending = refused](const auto& load) mutable {
    if (!load.ok() && pending) std::exchange(pending, nullptr)->set_value();
  };
  const auto client = server_->Connect(options);
  std::filesystem::resize_file(options.tls.cert, 100);
  was_refused.wait();
  // This is the first call, so it makes a new connection.
  EXPECT_EQ(client->Sign(Signing("echo")).status(), absl::OkStatus());
}

// Pages of one key each, with an empty page among them.
struct PagedKeys final : v1::KeyService::Service {
  grpc::Status ListKeys(grpc::ServerContext*,
                        const v1::ListKeysRequest* request,
                        v1::ListKeysResponse* reply) override {
    const std::string& token = request->page_token();
    if (token.size() != 1) reply->add_keys()->set_name("key" + token);
    reply->set_next_page_token(token.size() < 2 ? token + "x"
                               : loops          ? token
                                                : "");
    return grpc::Status::OK;
  }
  std::atomic<bool> loops = false;
};

TEST(Client, ListKeysReadsEveryPageOnce) {
  PagedKeys service;
  const MockServer server(service);
  const auto client = server.Connect();
  const std::vector<v1::Key> keys = client->ListKeys().value();
  ASSERT_EQ(keys.size(), 2);
  EXPECT_EQ(keys[1].name(), "keyxx");
  service.loops = true;
  EXPECT_THAT(client->ListKeys(), FailsWith(Code::kInternal, "repeats"));
}

// Its backups have two pages, and it gives the same warning with every page.
struct WarningStore final : v1::StoreService::Service {
  grpc::Status Backup(grpc::ServerContext*, const v1::BackupRequest* request,
                      v1::BackupResponse* reply) override {
    reply->mutable_page()->add_keys()->set_name("k");
    if (request->page_token().empty()) reply->set_next_page_token("more");
    reply->add_warnings("look");
    return grpc::Status::OK;
  }
  grpc::Status Restore(grpc::ServerContext*, const v1::RestoreRequest*,
                       v1::RestoreResponse* reply) override {
    reply->add_warnings("look again");
    return grpc::Status::OK;
  }
};

TEST(Client, ABackupAndARestoreCarryEachWarningOnce) {
  WarningStore service;
  const MockServer server(service);
  const auto client = server.Connect();
  std::stringstream file;
  const auto sink = [&](ByteView bytes) {
    file << ToString(bytes);
    return absl::OkStatus();
  };
  EXPECT_THAT(BackUpStore(*client, sink).value().warnings,
              ::testing::ElementsAre("look"));
  EXPECT_THAT(RestoreStore(*client, file).value().warnings(),
              ::testing::ElementsAre("look again"));
}

TEST(Client, TheAddressIsHostAndPort) {
  for (const char* bad :
       {"", "localhost", ":50051", "localhost:", "::1:50051", "localhost:0",
        "localhost:65536", "http://localhost:50051"}) {
    EXPECT_THAT(Client::Create({.server = bad}),
                FailsWith(Code::kInvalidArgument, "HOST:PORT"));
  }
  // Nothing connects until the first call.
  EXPECT_TRUE(Client::Create({.server = "[::1]:50051"}).ok());
}

TEST(Client, AnUnknownStatusCountsAsBroken) {
  EXPECT_EQ(ToInfo(v1::Algorithm()).security, Security::kBroken);
}

}  // namespace
}  // namespace isosign
