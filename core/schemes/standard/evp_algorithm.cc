#include "core/schemes/standard/evp_algorithm.h"

#include <openssl/asn1.h>
#include <openssl/params.h>
#include <openssl/x509.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "core/base/check.h"
#include "core/base/declassify.h"
#include "core/schemes/scalar_cost.h"
#include "core/schemes/standard/error_scope.h"

namespace isosign {
namespace {

using MessageContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

// Returns the key's DER SubjectPublicKeyInfo, or no bytes if it has none.
Bytes EncodePublicKey(const EvpKey& key) {
  const OpenSslErrorScope errors;
  uint8_t* der = nullptr;
  const int size = i2d_PUBKEY(key.get(), &der);
  Bytes encoded(der, der + std::max(size, 0));
  OPENSSL_free(der);
  // This is safe to reveal, because it is the public key.
  return Declassified(std::move(encoded));
}

EvpKeyContext ContextOf(const EvpKey& key) {
  EvpKeyContext context(
      EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
  ISOSIGN_CHECK(context != nullptr);
  return context;
}

// Starts signing or verifying a whole message under the context string
// `context`. `init` is EVP_DigestSignInit_ex or EVP_DigestVerifyInit_ex.
MessageContext StartOnMessage(decltype(EVP_DigestSignInit_ex) init,
                              const EvpKey& key, ByteView context) {
  // The parameter's name is a literal because headers before OpenSSL 3.2 have
  // no macro for it.
  const std::array<OSSL_PARAM, 2> parameters = {
      OSSL_PARAM_construct_octet_string("context-string",
                                        const_cast<uint8_t*>(context.data()),
                                        context.size()),
      OSSL_PARAM_construct_end()};
  MessageContext state(EVP_MD_CTX_new());
  ISOSIGN_CHECK(state != nullptr &&
                init(state.get(), nullptr, nullptr, nullptr, nullptr, key.get(),
                     context.empty() ? nullptr : parameters.data()) == 1);
  return state;
}

// Starts signing or verifying a digest. `init` is EVP_PKEY_sign_init or
// EVP_PKEY_verify_init.
EvpKeyContext StartOnDigest(decltype(EVP_PKEY_sign_init) init,
                            const EvpKey& key) {
  EvpKeyContext state = ContextOf(key);
  ISOSIGN_CHECK(init(state.get()) == 1);
  return state;
}

class EvpSigner final : public Signer {
 public:
  EvpSigner(const AlgorithmInfo& info, EvpKey key)
      : info_(info), key_(std::move(key)) {}

  Task<Bytes> Sign(Statement statement, Secret) const override {
    co_return SignNow(statement.data(), statement.context());
  }

 private:
  absl::StatusOr<Bytes> SignNow(ByteView data, ByteView context) const {
    const OpenSslErrorScope errors;
    Bytes signature(info_.max_signature_size);
    size_t size = signature.size();
    const int result =
        info_.digest
            ? EVP_PKEY_sign(StartOnDigest(EVP_PKEY_sign_init, key_).get(),
                            signature.data(), &size, data.data(), data.size())
            : EVP_DigestSign(
                  StartOnMessage(EVP_DigestSignInit_ex, key_, context).get(),
                  signature.data(), &size, data.data(), data.size());
    if (result != 1) {
      return absl::InternalError(
          absl::StrCat("OpenSSL could not sign with ", info_.name));
    }
    // The length is safe to reveal, because the caller sees it.
    signature.resize(Declassified(size));
    return signature;
  }

  const AlgorithmInfo& info_;
  EvpKey key_;
};

class EvpVerifier final : public Verifier {
 public:
  EvpVerifier(const AlgorithmInfo& info, EvpKey key)
      : info_(info), key_(std::move(key)) {}

  Task<Verdict> Verify(Statement statement, Bytes signature) const override {
    if (signature.empty() || signature.size() > info_.max_signature_size) {
      co_return Verdict::Invalid(absl::StrCat(
          "no ", info_.name, " signature has ", signature.size(), " bytes"));
    }
    if (!Accepts(statement.data(), statement.context(), signature)) {
      co_return Verdict::Invalid(
          "the signature does not match the message and the key");
    }
    co_return Verdict::Valid();
  }

 private:
  bool Accepts(ByteView data, ByteView context, ByteView signature) const {
    const OpenSslErrorScope errors;
    // Malformed DER gives a negative result, so only 1 means valid.
    if (info_.digest) {
      return EVP_PKEY_verify(StartOnDigest(EVP_PKEY_verify_init, key_).get(),
                             signature.data(), signature.size(), data.data(),
                             data.size()) == 1;
    }
    return EVP_DigestVerify(
               StartOnMessage(EVP_DigestVerifyInit_ex, key_, context).get(),
               signature.data(), signature.size(), data.data(),
               data.size()) == 1;
  }

  const AlgorithmInfo& info_;
  EvpKey key_;
};

absl::Status BadKey(const AlgorithmInfo& info, const char* part) {
  return absl::InvalidArgumentError(
      absl::StrCat("not a valid ", info.name, " ", part));
}

// Returns the tag and the length of a DER value whose contents have `size`
// bytes.
Bytes DerHeader(int tag, size_t size) {
  const int constructed = tag == V_ASN1_SEQUENCE ? 1 : 0;
  Bytes header(ASN1_object_size(constructed, size, tag) - size);
  uint8_t* cursor = header.data();
  ASN1_put_object(&cursor, constructed, size, tag, V_ASN1_UNIVERSAL);
  return header;
}

// Returns the layout of a SubjectPublicKeyInfo, which is SEQUENCE
// { AlgorithmIdentifier, BIT STRING }. The bit string holds the number of its
// unused bits, which is 0, and then the bare key.
KeyLayout DerLayout(ByteView identifier, size_t bare_size) {
  Bytes fields = ToBytes(identifier);
  Append(fields, DerHeader(V_ASN1_BIT_STRING, 1 + bare_size));
  fields.push_back(0);
  Bytes header = DerHeader(V_ASN1_SEQUENCE, fields.size() + bare_size);
  Append(header, fields);
  return {header, bare_size};
}

}  // namespace

EvpAlgorithm::EvpAlgorithm(AlgorithmInfo info, Bytes identifier,
                           std::initializer_list<size_t> bare_sizes)
    : info_(std::move(info)), identifier_(std::move(identifier)) {
  for (const size_t size : bare_sizes) {
    layouts_.push_back(DerLayout(identifier_, size));
  }
}

batch::Work EvpAlgorithm::Cost(Operation operation) const {
  return ScalarCost(Microseconds(operation));
}

Task<KeyPair> EvpAlgorithm::Generate(Secret entropy) const {
  Secret private_key = DerivePrivateKey(Xof(info_.name, "key").Add(entropy));
  const EvpKey key = co_await ParsePrivateKey(private_key);
  KeyPair pair{std::move(private_key), EncodePublicKey(key)};
  co_return pair;
}

Task<std::shared_ptr<const Signer>> EvpAlgorithm::LoadSigner(
    KeyPair key) const {
  EvpKey parsed = co_await ParsePrivateKey(key.private_key);
  if (EncodePublicKey(parsed) != key.public_key) {
    co_return BadKey(info_, "key pair: its halves do not match");
  }
  co_return std::make_shared<EvpSigner>(info_, std::move(parsed));
}

Task<std::shared_ptr<const Verifier>> EvpAlgorithm::LoadVerifier(
    Bytes public_key) const {
  EvpKey parsed = co_await ParsePublicKey(public_key);
  co_return std::make_shared<EvpVerifier>(info_, std::move(parsed));
}

bool EvpAlgorithm::Recognizes(ByteView public_key) const {
  // Skip the header of SEQUENCE { AlgorithmIdentifier, BIT STRING }. A length
  // of 128 or more says in its first byte how many bytes follow
  // (X.690, 8.1.3.5).
  ByteReader reader(public_key);
  const auto header = reader.Take(2);
  if (!header || (*header)[0] != 0x30) return false;
  if ((*header)[1] >= 0x80 && !reader.Take((*header)[1] - 0x80)) return false;
  const auto identifier = reader.Take(identifier_.size());
  return identifier && std::ranges::equal(*identifier, identifier_);
}

absl::StatusOr<EvpKey> EvpAlgorithm::ParsePrivateKey(
    const Secret& private_key) const {
  const OpenSslErrorScope errors;
  EvpKey key =
      private_key.size() == kPrivateKeySize ? Expand(private_key) : nullptr;
  if (key == nullptr) return BadKey(info_, "private key");
  return key;
}

absl::StatusOr<EvpKey> EvpAlgorithm::ParsePublicKey(ByteView der) const {
  if (!Recognizes(der)) {
    return BadKey(info_, "public key: it names another algorithm");
  }
  const OpenSslErrorScope errors;
  const uint8_t* cursor = der.data();
  EvpKey key(d2i_PUBKEY(nullptr, &cursor, der.size()));
  // Encode the key again and compare, since OpenSSL also accepts BER and
  // ignores trailing bytes.
  if (key == nullptr || EVP_PKEY_public_check(ContextOf(key).get()) != 1 ||
      !std::ranges::equal(EncodePublicKey(key), der)) {
    return BadKey(info_,
                  "public key: it is not the DER SubjectPublicKeyInfo of one");
  }
  return key;
}

}  // namespace isosign
