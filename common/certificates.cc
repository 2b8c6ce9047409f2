#include "common/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <ctime>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/spiffe.h"
#include "common/text_file.h"
#include "core/base/check.h"
#include "core/base/status_macros.h"

namespace isosign {
namespace {

using Bio = Owned<BIO, BIO_free>;
using Chain = std::vector<Owned<X509, X509_free>>;

// OpenSSL's level 2 is 112 bits, which rules out SHA-1 and RSA keys below 2,048
// bits.
constexpr int kSecurityLevel = 2;
constexpr int kSecurityBits = 112;

Bio Reader(ByteView text) {
  return Bio(BIO_new_mem_buf(text.empty() ? AsBytes("").data() : text.data(),
                             static_cast<int>(text.size())));
}

ByteView Contents(const Bio& memory) {
  uint8_t* data = nullptr;
  const size_t size = BIO_get_mem_data(memory.get(), &data);
  return {data, size};
}

// Parses PEM certificates. The result is empty if any is damaged, as in a file
// that is half written.
Chain ParseChain(ByteView pem) {
  const Bio reader = Reader(pem);
  Chain chain;
  while (X509* next =
             PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr)) {
    chain.emplace_back(next);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) return {};
  return chain;
}

absl::StatusOr<Chain> ReadChain(const std::string& path) {
  ISOSIGN_ASSIGN_OR_RETURN(const Secret text, ReadTextFile(path));
  Chain chain = ParseChain(text.Expose());
  if (chain.empty()) {
    return ExplainParseError(
        path, text.Expose(),
        absl::InvalidArgumentError(
            absl::StrCat(path, " is not a whole list of PEM certificates")));
  }
  return chain;
}

absl::Time TimeOf(const ASN1_TIME* time) {
  std::tm parts = {};
  ASN1_TIME_to_tm(time, &parts);
  return absl::FromTM(parts, absl::UTCTimeZone());
}

std::string Lifetime(const X509* certificate) {
  const auto format = [](const ASN1_TIME* time) {
    return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", TimeOf(time),
                            absl::UTCTimeZone());
  };
  return absl::StrCat("is valid only from ",
                      format(X509_get0_notBefore(certificate)), " to ",
                      format(X509_get0_notAfter(certificate)));
}

// Formats a name for a message. It is escaped by RFC 2253 and truncated, since
// the peer chose it.
std::string Describe(const X509_NAME* name) {
  const Bio text(BIO_new(BIO_s_mem()));
  X509_NAME_print_ex(text.get(), name, 0, XN_FLAG_RFC2253);
  return absl::StrCat("'", ToString(Contents(text)).substr(0, 200), "'");
}

// Says why a certificate can vouch for no peer, as the rest of a sentence.
std::string FindCaFault(X509* certificate) {
  const absl::Time now = absl::Now();
  if (now > TimeOf(X509_get0_notAfter(certificate)) ||
      now < TimeOf(X509_get0_notBefore(certificate))) {
    return Lifetime(certificate);
  }
  if (EVP_PKEY_get_security_bits(X509_get0_pubkey(certificate)) <
      kSecurityBits) {
    return "has a key that is too weak for TLS";
  }
  if (X509_check_ca(certificate) == 0) {
    return "is not a CA, so it vouches for itself alone";
  }
  if ((X509_get_extended_key_usage(certificate) & XKU_SSL_CLIENT) == 0) {
    return "may not vouch for clients: its extended key usage lacks clientAuth";
  }
  return "";
}

TlsRejection Reject(const char* kind, const std::string& why) {
  return {kind, absl::StrCat(kind, ": ", why)};
}

TlsRejection Explain(X509_STORE_CTX* check,
                     const std::optional<std::string>& host) {
  const X509* culprit = X509_STORE_CTX_get_current_cert(check);
  if (culprit == nullptr) culprit = X509_STORE_CTX_get0_cert(check);
  const std::string who =
      absl::StrCat("the certificate ", Describe(X509_get_subject_name(culprit)),
                   host ? " of the server " : " of the caller ");
  switch (const int error = X509_STORE_CTX_get_error(check)) {
    case X509_V_ERR_CERT_HAS_EXPIRED:
      return Reject("expiry", who + "has expired: it " + Lifetime(culprit));
    case X509_V_ERR_CERT_NOT_YET_VALID:
      return Reject("expiry", who + Lifetime(culprit));
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
      return Reject("name", absl::StrCat(who, "does not name ", *host));
    default:
      return Reject(
          "trust",
          absl::StrCat(who, "is not trusted under --tls-ca: ",
                       X509_verify_cert_error_string(error), "; its issuer is ",
                       Describe(X509_get_issuer_name(culprit))));
  }
}

}  // namespace

absl::StatusOr<Certificates> Certificates::Load(const TlsFiles& files) {
  const absl::Cleanup forget_errors = ERR_clear_error;
  Certificates loaded;
  ISOSIGN_RETURN_IF_ERROR(loaded.LoadAuthorities(files.ca));
  if (!files.cert.empty()) ISOSIGN_RETURN_IF_ERROR(loaded.LoadIdentity(files));
  return loaded;
}

absl::Status Certificates::LoadAuthorities(const std::string& path) {
  ISOSIGN_ASSIGN_OR_RETURN(const Chain authorities, ReadChain(path));
  for (const auto& authority : authorities) {
    X509* certificate = authority.get();
    if (const std::string fault = FindCaFault(certificate); !fault.empty()) {
      warnings_.push_back(absl::StrCat(
          "the certificate ", Describe(X509_get_subject_name(certificate)),
          " in ", path, " ", fault));
    }
    const auto issued_it = [&](const auto& other) {
      return X509_check_issued(other.get(), certificate) == X509_V_OK;
    };
    if (issued_it(authority) || std::ranges::none_of(authorities, issued_it)) {
      ISOSIGN_CHECK(X509_STORE_add_cert(anchors_.get(), certificate));
    } else {
      links_.emplace_back(X509_dup(certificate));
    }
  }
  return absl::OkStatus();
}

std::string Certificates::SvidFault(ByteView certificate) {
  const absl::Cleanup forget_errors = ERR_clear_error;
  const Chain chain = ParseChain(certificate);
  return chain.empty() ? "" : FindSvidFault(chain.front().get());
}

absl::Status Certificates::LoadIdentity(const TlsFiles& files) {
  ISOSIGN_ASSIGN_OR_RETURN(const Chain chain, ReadChain(files.cert));
  ISOSIGN_ASSIGN_OR_RETURN(const Secret key_text, ReadTextFile(files.key));
  // Given no passphrase at all, OpenSSL would ask the terminal for one.
  char passphrase[] = "";
  const Owned<EVP_PKEY, EVP_PKEY_free> key(PEM_read_bio_PrivateKey(
      Reader(key_text.Expose()).get(), nullptr, nullptr, passphrase));
  if (!key) {
    return ExplainParseError(
        files.key, key_text.Expose(),
        absl::InvalidArgumentError(
            absl::StrCat(files.key, " is not an unencrypted PEM private key")));
  }
  const X509* own = chain.front().get();
  if (!X509_check_private_key(own, key.get())) {
    return absl::InvalidArgumentError(absl::StrCat(
        files.key, " is not the key of the first certificate in ", files.cert));
  }
  // gRPC would find this out only after it had dropped the old certificate.
  const Owned<SSL_CTX, SSL_CTX_free> trial(SSL_CTX_new(TLS_method()));
  bool usable = SSL_CTX_use_certificate(trial.get(), chain.front().get());
  for (size_t i = 1; usable && i < chain.size(); ++i) {
    usable = SSL_CTX_add1_chain_cert(trial.get(), chain[i].get());
  }
  if (!usable) {
    return absl::InvalidArgumentError(
        absl::StrCat("trust: ", files.cert,
                     " has a key or a signature that is too weak for TLS"));
  }
  expiry_ = TimeOf(X509_get0_notAfter(own));
  const absl::Time now = absl::Now();
  if (now > expiry_ || now < TimeOf(X509_get0_notBefore(own))) {
    return absl::FailedPreconditionError(
        absl::StrCat("expiry: the certificate in ", files.cert,
                     now > expiry_ ? " has expired: it " : " ", Lifetime(own)));
  }

  const Bio pem(BIO_new(BIO_s_secmem()));
  ISOSIGN_CHECK(PEM_write_bio_PrivateKey(pem.get(), key.get(), nullptr, nullptr,
                                         0, nullptr, nullptr));
  for (const auto& link : chain) {
    ISOSIGN_CHECK(PEM_write_bio_X509(pem.get(), link.get()));
  }
  identity_ = Secret(Contents(pem));
  return absl::OkStatus();
}

std::optional<TlsRejection> Certificates::CheckPeer(
    ByteView chain, const std::optional<std::string>& host,
    std::vector<std::string>* intermediates) const {
  // This runs on gRPC's threads, where a stale error would fail a later read.
  const absl::Cleanup forget_errors = ERR_clear_error;
  const Chain offered = ParseChain(chain);
  if (offered.empty()) return Reject("trust", "the peer has no certificate");
  STACK_OF(X509)* links = sk_X509_new_null();
  const absl::Cleanup free_links = [links] { sk_X509_free(links); };
  for (const auto& link : links_) sk_X509_push(links, link.get());
  for (const auto& link : offered) sk_X509_push(links, link.get());

  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  ISOSIGN_CHECK(X509_STORE_CTX_init(check.get(), anchors_.get(),
                                    offered.front().get(), links));
  ISOSIGN_CHECK(X509_STORE_CTX_set_default(check.get(),
                                           host ? "ssl_server" : "ssl_client"));
  X509_VERIFY_PARAM* rules = X509_STORE_CTX_get0_param(check.get());
  X509_VERIFY_PARAM_set_auth_level(rules, kSecurityLevel);
  // A trust anchor need not be a root.
  X509_VERIFY_PARAM_set_flags(rules, X509_V_FLAG_PARTIAL_CHAIN);
  // To OpenSSL an empty name would mean that any name will do.
  if (host &&
      (host->empty() ||
       !(X509_VERIFY_PARAM_set1_ip_asc(rules, host->c_str()) ||
         X509_VERIFY_PARAM_set1_host(rules, host->data(), host->size())))) {
    return Reject("name", "the server's address has no host name to check");
  }
  // By RFC 6125, 6.4.4, the common name counts only where there is no other.
  if (X509_get_ext_by_NID(offered.front().get(), NID_subject_alt_name, -1) >=
      0) {
    X509_VERIFY_PARAM_set_hostflags(rules, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT);
  }
  if (X509_verify_cert(check.get()) != 1) return Explain(check.get(), host);

  const STACK_OF(X509)* path = X509_STORE_CTX_get0_chain(check.get());
  for (int i = 1; intermediates != nullptr && i + 1 < sk_X509_num(path); ++i) {
    const Bio pem(BIO_new(BIO_s_mem()));
    ISOSIGN_CHECK(PEM_write_bio_X509(pem.get(), sk_X509_value(path, i)));
    intermediates->push_back(ToString(Contents(pem)));
  }
  return std::nullopt;
}

}  // namespace isosign
