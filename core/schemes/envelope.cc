#include "core/schemes/envelope.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/declassify.h"

namespace isosign {
namespace {

constexpr uint8_t kFormat = 1;

}  // namespace

EnvelopedAlgorithm::EnvelopedAlgorithm(uint8_t id, AlgorithmInfo info,
                                       SignatureForm form)
    : id_(id),
      info_(std::move(info)),
      form_(form),
      layout_{{kFormat, id}, info_.max_public_key_size - kKeyHeaderSize} {}

bool EnvelopedAlgorithm::SignaturesNameKey() const {
  return form_ == SignatureForm::kWithHeader && info_.kind != Kind::kUndeniable;
}

bool EnvelopedAlgorithm::Recognizes(ByteView public_key) const {
  return public_key.size() >= kKeyHeaderSize && public_key[0] == kFormat &&
         public_key[1] == id_;
}

std::optional<ByteView> EnvelopedAlgorithm::KeyHint(ByteView signature) const {
  // Recognizes also works here, since a signature's header starts with the same
  // two bytes as a key's.
  if (!SignaturesNameKey() || signature.size() < kSignatureHeaderSize ||
      !Recognizes(signature)) {
    return std::nullopt;
  }
  return signature.subspan(kKeyHeaderSize, kKeyHintSize);
}

Bytes EnvelopedAlgorithm::WrapKey(ByteView body) const {
  Bytes key = {kFormat, id_};
  Append(key, body);
  return key;
}

absl::StatusOr<ByteView> EnvelopedAlgorithm::UnwrapKey(
    ByteView public_key) const {
  if (!Recognizes(public_key)) {
    return BadPublicKey("its header names another algorithm or format");
  }
  if (public_key.size() != info_.max_public_key_size) {
    return BadPublicKey(absl::StrCat("it has ", public_key.size(),
                                     " bytes, not ",
                                     info_.max_public_key_size));
  }
  return public_key.subspan(kKeyHeaderSize);
}

absl::Status EnvelopedAlgorithm::CheckPair(const KeyPair& pair,
                                           const Secret& body) const {
  // This is safe to reveal, because it is the true public key of this private
  // key.
  if (Declassified(WrapKey(body.Expose())) == pair.public_key)
    return absl::OkStatus();
  return BadPublicKey("it does not belong to the private key");
}

Bytes EnvelopedAlgorithm::SignatureHeader(ByteView public_key) const {
  const Bytes fingerprint = Fingerprint(public_key);
  return WrapKey(ByteView(fingerprint).first(kKeyHintSize));
}

Verdict EnvelopedAlgorithm::CheckHeader(ByteView public_key,
                                        ByteView signature) const {
  if (!KeyHint(signature)) {
    return Verdict::Invalid(
        absl::StrCat("the bytes are not a signature of ", info_.name));
  }
  if (!std::ranges::equal(signature.first(kSignatureHeaderSize),
                          SignatureHeader(public_key))) {
    return Verdict::Invalid("the signature names another key");
  }
  return Verdict::Valid();
}

absl::Status EnvelopedAlgorithm::BadPublicKey(std::string_view why) const {
  return absl::InvalidArgumentError(absl::StrCat(
      "not a valid ", info_.name, " public key: ", std::string(why)));
}

absl::Status EnvelopedAlgorithm::BadPrivateKey() const {
  return absl::InvalidArgumentError(
      absl::StrCat("not a valid ", info_.name, " private key"));
}

}  // namespace isosign
