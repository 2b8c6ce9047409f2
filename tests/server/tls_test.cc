// Mutual TLS, on both sides.

#include <openssl/pem.h>

#include <atomic>
#include <fstream>

#include "common/certificates.h"
#include "common/grpc_workarounds/library_logs.h"
#include "common/text_file.h"
#include "tests/server/rpc_fixture.h"

namespace isosign::server {
namespace {

using testing::HasSubstr;

std::string Contents(const std::string& path) {
  return ToString(ReadTextFile(path).value().Expose());
}

// Signs the certificate at `path` again, to have ended an hour ago.
void Expire(const std::string& path, const TempDir& ca) {
  const auto open = [](const std::string& file, const char* mode) {
    return Owned<BIO, BIO_free>(BIO_new_file(file.c_str(), mode));
  };
  const Owned<X509, X509_free> certificate(
      PEM_read_bio_X509(open(path, "r").get(), nullptr, nullptr, nullptr));
  const Owned<EVP_PKEY, EVP_PKEY_free> key(PEM_read_bio_PrivateKey(
      open(ca / "ca.key", "r").get(), nullptr, nullptr, nullptr));
  X509_gmtime_adj(X509_getm_notBefore(certificate.get()), -7200);
  X509_gmtime_adj(X509_getm_notAfter(certificate.get()), -3600);
  ASSERT_GT(X509_sign(certificate.get(), key.get(), EVP_sha256()), 0);
  ASSERT_TRUE(PEM_write_bio_X509(open(path, "w").get(), certificate.get()));
}

void Overwrite(const TlsFiles& to, const TlsFiles& from) {
  std::ofstream(to.cert) << Contents(from.cert);
  std::ofstream(to.key) << Contents(from.key);
  std::ofstream(to.ca) << Contents(from.ca);
}

class TlsTest : public testing::Test {
 protected:
  // One call on a connection of its own.
  absl::Status Call(
      const std::shared_ptr<grpc::ChannelCredentials>& credentials,
      const std::string& name = "") {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    if (!name.empty()) arguments.SetSslTargetNameOverride(name);
    Signing stub(
        grpc::CreateCustomChannel(server_.address(), credentials, arguments));
    return Invoke(stub, &Signing::ListAlgorithms, {}).status();
  }
  absl::Status Call(const TlsFiles& files, const std::string& name = "") {
    return Call(MakeChannelCredentials(files).value(), name);
  }

  // gRPC's own client, which does not look at the certificate that it shows.
  absl::Status StockCall(const TlsFiles& files) {
    return Call(
        grpc::SslCredentials({Contents(ours_ / "ca.crt"), Contents(files.key),
                              Contents(files.cert)}));
  }

  bool RejectedFor(const char* reason, int times) {
    return Eventually([&] {
      return server_.Metric("isosign_tls_rejections_total", reason) >= times;
    });
  }

  TempDir ours_;
  TempDir foreign_;
  const TlsFiles served_ = IssueCertificate(ours_, "server");
  const TlsFiles alice_ = IssueCertificate(ours_, "alice");
  TestServer server_{[this](Options& options) { options.tls = served_; }};
};

TEST_F(TlsTest, ACallerFromTheCaIsServed) {
  EXPECT_EQ(Call(alice_), absl::OkStatus());
  EXPECT_EQ(Call(alice_, "localhost"), absl::OkStatus());
  EXPECT_EQ(StockCall(alice_), absl::OkStatus());
}

TEST_F(TlsTest, TheServerRefusesEveryOtherCallerAndKnowsWhy) {
  EXPECT_EQ(Call(TlsFiles{}).code(), Code::kUnavailable);
  EXPECT_EQ(Call(TlsFiles{.ca = alice_.ca}).code(), Code::kUnavailable);
  EXPECT_TRUE(RejectedFor("trust", 1));
  EXPECT_EQ(StockCall(IssueCertificate(foreign_, "alice")).code(),
            Code::kUnavailable);
  EXPECT_TRUE(RejectedFor("trust", 2));
  // A server's certificate is not a caller's.
  EXPECT_EQ(StockCall(served_).code(), Code::kUnavailable);
  EXPECT_TRUE(RejectedFor("trust", 3));
  Expire(alice_.cert, ours_);
  EXPECT_EQ(StockCall(alice_).code(), Code::kUnavailable);
  EXPECT_TRUE(RejectedFor("expiry", 1));
  EXPECT_EQ(server_.Metric("isosign_requests_total"), 0);
}

TEST_F(TlsTest, GrpcItselfRefusesACallerWithNoCertificate) {
  // This hears only of handshakes that OpenSSL fails, before our verifier runs.
  std::atomic<int> refused = 0;
  const MissingCertificateObserver observer([&] { ++refused; });
  EXPECT_EQ(Call(TlsFiles{.ca = alice_.ca}).code(), Code::kUnavailable);
  EXPECT_TRUE(Eventually([&] { return refused > 0; }));
  EXPECT_TRUE(RejectedFor("trust", 1));
}

TEST_F(TlsTest, TheClientSaysWhatIsWrongWithTheServer) {
  TlsFiles doubter = alice_;
  doubter.ca = IssueCertificate(foreign_, "server").ca;
  EXPECT_THAT(Call(doubter), Fails(Code::kUnavailable, "trust: "));
  EXPECT_THAT(Call(alice_, "other.test"),
              Fails(Code::kUnavailable, "name: the certificate"));

  const Certificates trusted = Certificates::Load(alice_).value();
  const auto complaint = [&](const TlsFiles& peer, const char* host) {
    const auto rejection =
        trusted.CheckPeer(AsBytes(Contents(peer.cert)), host);
    return rejection ? rejection->message : "none";
  };
  EXPECT_EQ(complaint(served_, "::1"), "none");
  EXPECT_THAT(complaint(served_, "127.0.0.2"), HasSubstr("name: "));
  EXPECT_THAT(complaint(served_, ""), HasSubstr("name: "));
  EXPECT_THAT(complaint(alice_, "alice"), HasSubstr("trust: "));
  Expire(served_.cert, ours_);
  EXPECT_THAT(complaint(served_, "localhost"), HasSubstr("expiry: "));
}

TEST_F(TlsTest, UnsoundFilesAreNamedAtTheStart) {
  const auto load = [](const TlsFiles& files) {
    return MakeServerCredentials(files).status();
  };
  const auto& [cert, key, ca] = served_;
  EXPECT_THAT(load({cert, key, ""}), Fails(Code::kInvalidArgument, "--tls-ca"));
  EXPECT_THAT(load({cert, key, ours_ / "x"}), Fails(Code::kNotFound, "/x"));
  EXPECT_THAT(load({key, key, ca}), Fails(Code::kInvalidArgument, "PEM cert"));
  EXPECT_THAT(load({cert, cert, ca}), Fails(Code::kInvalidArgument, "private"));
  EXPECT_THAT(load({cert, alice_.key, ca}),
              Fails(Code::kInvalidArgument, "not the key"));
  std::ofstream(ours_ / "cut") << Contents(ca) << Contents(ca).substr(0, 200);
  EXPECT_THAT(load({cert, key, ours_ / "cut"}),
              Fails(Code::kInvalidArgument, "whole list"));
  Expire(cert, ours_);
  EXPECT_THAT(load(served_), Fails(Code::kFailedPrecondition, "expiry: "));
}

TEST_F(TlsTest, FilesMayBeSavedAsOnWindows) {
  for (const std::string& path : {served_.cert, served_.key, served_.ca}) {
    std::string text = "\xef\xbb\xbf\r\n";
    for (const char c : Contents(path)) {
      text += c == '\n' ? " \r\n" : std::string(1, c);
    }
    std::ofstream(path) << text << "\r\n";
  }
  ASSERT_EQ(server_.Restart(), absl::OkStatus());
  EXPECT_EQ(Call(alice_), absl::OkStatus());
}

TEST_F(TlsTest, HeavyABadReloadKeepsTheOldCertificatesAndAGoodOneIsTaken) {
  const TlsFiles next_server = IssueCertificate(foreign_, "server");
  const TlsFiles next_alice = IssueCertificate(foreign_, "alice");
  const TempDir home;
  const TlsFiles own = {home / "crt", home / "key", home / "ca"};
  Overwrite(own, alice_);
  const auto alice = MakeChannelCredentials(own).value();
  int failures = 0;
  for (const std::string& bad :
       {Contents(next_server.cert), std::string("x")}) {
    std::ofstream(served_.cert) << bad;
    ++failures;
    ASSERT_TRUE(Eventually([&] {
      return server_.Metric("isosign_tls_loads_total", "failed") >= failures;
    }));
    EXPECT_EQ(Call(alice), absl::OkStatus());
  }

  Overwrite(served_, next_server);
  EXPECT_TRUE(Eventually([&] { return Call(next_alice).ok(); }));
  EXPECT_THAT(Call(alice), Fails(Code::kUnavailable, "trust: "));
  EXPECT_FALSE(Call(TlsFiles{alice_.cert, alice_.key, next_alice.ca}).ok());
  // The client reloads as well.
  Overwrite(own, next_alice);
  EXPECT_TRUE(Eventually([&] { return Call(alice).ok(); }));
}

}  // namespace
}  // namespace isosign::server
