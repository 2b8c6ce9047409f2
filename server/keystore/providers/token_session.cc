#include "server/keystore/providers/token_session.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/text_file.h"
#include "core/base/hash.h"
#include "core/base/status_macros.h"
#include "server/keystore/sealing/seal.h"

namespace isosign::server {
namespace {

// PKCS #11 3.0 added CKR_AEAD_DECRYPT_FAILED, which older headers lack.
constexpr CK_RV kAeadDecryptFailed = 0x42;

// Reads a PIN, without the line end that an editor or `echo` adds.
absl::StatusOr<Secret> ReadPin(const std::string& path) {
  ISOSIGN_ASSIGN_OR_RETURN(const Secret text, RereadTextFile(path));
  ByteView pin = text.Expose();
  while (!pin.empty() && (pin.back() == '\n' || pin.back() == '\r')) {
    pin = pin.first(pin.size() - 1);
  }
  // Such mistakes must not use up one of the token's few tries.
  if (pin.empty() || std::memchr(pin.data(), 0, pin.size()) != nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, " is empty, or is not UTF-8 text"));
  }
  return Secret(pin);
}

// The hashes of each token and PIN that it has refused. A few wrong PINs lock a
// token, so all sessions share these, and log in one at a time.
struct RefusedPins {
  static RefusedPins& Get() {
    static auto& pins = *new RefusedPins;
    return pins;
  }

  Mutex mutex;
  std::set<Bytes> hashes ABSL_GUARDED_BY(mutex);
};

template <class T>
CK_ATTRIBUTE Attribute(CK_ATTRIBUTE_TYPE type, T& value) {
  return {type, &value, sizeof value};
}

// Returns whether a module of p11-kit's has the URI's module-name, if there is
// one. RFC 7512 ignores the case of that name, and p11-kit does not.
bool FitsModuleName(P11KitUri* uri, CK_FUNCTION_LIST* module) {
  const char* wanted = p11_kit_uri_get_module_name(uri);
  if (wanted == nullptr) return true;
  char* name = p11_kit_module_get_name(module);
  const bool fits = name != nullptr && absl::EqualsIgnoreCase(name, wanted);
  std::free(name);
  return fits;
}

// Returns the slots that have a token, or none if the module fails. A token may
// arrive between the call that counts them and the call that lists them.
std::vector<CK_SLOT_ID> SlotsWithTokens(CK_FUNCTION_LIST* module) {
  for (int attempt = 0; attempt < 3; ++attempt) {
    CK_ULONG count = 0;
    if (module->C_GetSlotList(CK_TRUE, nullptr, &count) != CKR_OK) break;
    std::vector<CK_SLOT_ID> slots(count);
    const CK_RV result = module->C_GetSlotList(CK_TRUE, slots.data(), &count);
    if (result == CKR_BUFFER_TOO_SMALL) continue;
    if (result != CKR_OK) break;
    slots.resize(std::min<size_t>(count, slots.size()));
    return slots;
  }
  return {};
}

// PKCS #11 takes even its inputs through pointers that are not const.
uint8_t* Input(ByteView bytes) { return const_cast<uint8_t*>(bytes.data()); }

CK_GCM_PARAMS GcmParameters(ByteView nonce, ByteView associated_data) {
  return {Input(nonce),           nonce.size(),           8 * nonce.size(),
          Input(associated_data), associated_data.size(), 8 * kSealTagSize};
}

}  // namespace

absl::StatusOr<std::shared_ptr<TokenSession>> TokenSession::Open(
    std::shared_ptr<const TokenUri> uri, Access access) {
  std::shared_ptr<TokenSession> session(new TokenSession(std::move(uri)));
  ISOSIGN_RETURN_IF_ERROR(session->LoadModules());
  CK_TOKEN_INFO token{};
  ISOSIGN_ASSIGN_OR_RETURN(const CK_SLOT_ID slot, session->FindToken(token));
  // CKF_WRITE_PROTECTED does not decide this, as a login may clear that flag.
  const CK_FLAGS writing = access == Access::kReadWrite ? CKF_RW_SESSION : 0;
  ISOSIGN_RETURN_IF_ERROR(session->Check(
      session->module_->C_OpenSession(slot, CKF_SERIAL_SESSION | writing,
                                      nullptr, nullptr, &session->session_),
      "open a session"));
  ISOSIGN_RETURN_IF_ERROR(session->LogIn(token));
  return session;
}

TokenSession::~TokenSession() {
  if (session_ != CK_INVALID_HANDLE) module_->C_CloseSession(session_);
  if (named_module_ != nullptr) {
    p11_kit_module_finalize(named_module_);
    p11_kit_module_release(named_module_);
  }
  if (registered_modules_ != nullptr) {
    p11_kit_modules_finalize_and_release(registered_modules_);
  }
}

absl::Status TokenSession::Failure(const std::string& why) const {
  return absl::FailedPreconditionError(
      absl::StrCat("the master key ", uri_->name(), ": ", why));
}

absl::Status TokenSession::Check(CK_RV result, const char* action) const {
  if (result == CKR_OK) return absl::OkStatus();
  return Failure(absl::StrCat("cannot ", action, ": ", p11_kit_strerror(result),
                              " (0x", absl::Hex(result), ")"));
}

absl::Status TokenSession::LoadModules() {
  const char* path = p11_kit_uri_get_module_path(uri_->get());
  if (path == nullptr) {
    registered_modules_ = p11_kit_modules_load_and_initialize(/*flags=*/0);
    if (registered_modules_ != nullptr) return absl::OkStatus();
    return Failure("p11-kit cannot load its modules; give module-path");
  }
  CK_FUNCTION_LIST* module = p11_kit_module_load(path, /*flags=*/0);
  if (module == nullptr) {
    const char* cause = p11_kit_message();
    return Failure(absl::StrCat("cannot load the module ", path, ": ",
                                cause ? cause : "it is not PKCS #11"));
  }
  const CK_RV result = p11_kit_module_initialize(module);
  if (result == CKR_OK) {
    named_module_ = module;
  } else {
    p11_kit_module_release(module);
  }
  return Check(result, "initialize its module");
}

absl::StatusOr<CK_SLOT_ID> TokenSession::FindToken(CK_TOKEN_INFO& token) {
  P11KitUri* uri = uri_->get();
  std::vector<CK_FUNCTION_LIST*> modules;
  if (named_module_ != nullptr) {
    modules = {named_module_};
  } else {
    for (auto** each = registered_modules_; *each != nullptr; ++each) {
      if (FitsModuleName(uri, *each)) modules.push_back(*each);
    }
  }

  const CK_SLOT_ID wanted_slot = p11_kit_uri_get_slot_id(uri);
  std::vector<CK_SLOT_ID> found;
  for (CK_FUNCTION_LIST* module : modules) {
    CK_INFO about{};
    if (module->C_GetInfo(&about) != CKR_OK ||
        !p11_kit_uri_match_module_info(uri, &about)) {
      continue;
    }
    for (const CK_SLOT_ID slot : SlotsWithTokens(module)) {
      CK_SLOT_INFO slot_info{};
      CK_TOKEN_INFO info{};
      if ((wanted_slot == static_cast<CK_SLOT_ID>(-1) || wanted_slot == slot) &&
          module->C_GetSlotInfo(slot, &slot_info) == CKR_OK &&
          p11_kit_uri_match_slot_info(uri, &slot_info) &&
          module->C_GetTokenInfo(slot, &info) == CKR_OK &&
          (info.flags & CKF_TOKEN_INITIALIZED) != 0 &&
          p11_kit_uri_match_token_info(uri, &info)) {
        found.push_back(slot);
        module_ = module;
        token = info;
      }
    }
  }
  if (found.size() == 1) return found.front();
  // The PIN must not be tried on a token that it is not for.
  return Failure(found.empty()
                     ? "no token fits the URI; check its token and module-path"
                     : "several tokens fit the URI; add its token or serial");
}

absl::Status TokenSession::LogIn(const CK_TOKEN_INFO& token) {
  const std::string& path = uri_->pin_file();
  if (path.empty()) {
    if ((token.flags & CKF_LOGIN_REQUIRED) == 0) return absl::OkStatus();
    return Failure("the token needs a PIN; name its file with pin-source");
  }
  const absl::StatusOr<Secret> pin = ReadPin(path);
  if (!pin.ok()) {
    return Failure(absl::StrCat("there is no PIN: ", pin.status().message()));
  }
  if ((token.flags & (CKF_USER_PIN_FINAL_TRY | CKF_USER_PIN_LOCKED)) != 0) {
    return Failure(
        "the token is locked, or one more wrong PIN would lock it, so none was "
        "tried; log in once with its own tools");
  }
  const Bytes hash = Xof("token", "refused PIN")
                         .Add(token.label)
                         .Add(token.serialNumber)
                         .Add(*pin)
                         .Finish(32);
  RefusedPins& refused = RefusedPins::Get();
  const MutexLock lock(refused.mutex);
  if (!refused.hashes.contains(hash)) {
    const CK_RV result =
        module_->C_Login(session_, CKU_USER, Input(pin->Expose()), pin->size());
    if (result == CKR_USER_ALREADY_LOGGED_IN) return absl::OkStatus();
    if (result != CKR_PIN_INCORRECT && result != CKR_PIN_INVALID &&
        result != CKR_PIN_LEN_RANGE) {
      return Check(result, "log in");
    }
    refused.hashes.insert(hash);
  }
  return Failure(
      absl::StrCat("the PIN in ", path, " is wrong, and is not tried again"));
}

absl::StatusOr<CK_OBJECT_HANDLE> TokenSession::FindKey() {
  CK_OBJECT_CLASS secret_key = CKO_SECRET_KEY;
  std::vector<CK_ATTRIBUTE> wanted = uri_->NamingAttributes();
  wanted.push_back(Attribute(CKA_CLASS, secret_key));

  const MutexLock lock(mutex_);
  ISOSIGN_RETURN_IF_ERROR(
      Check(module_->C_FindObjectsInit(session_, wanted.data(), wanted.size()),
            "search for the key"));
  // A token may give fewer objects at a time than it has.
  std::array<CK_OBJECT_HANDLE, 2> keys{};
  size_t found = 0;
  CK_RV result = CKR_OK;
  for (CK_ULONG count = 1; result == CKR_OK && count == 1 && found < 2;
       found += count) {
    result = module_->C_FindObjects(session_, &keys[found], 1, &count);
  }
  module_->C_FindObjectsFinal(session_);
  ISOSIGN_RETURN_IF_ERROR(Check(result, "search for the key"));
  if (found == 1) return keys.front();
  if (found > 1) return Failure("several keys fit the URI; add its id");
  return absl::NotFoundError(Failure("the token has no such key").message());
}

absl::Status TokenSession::GenerateKey() {
  CK_BBOOL yes = CK_TRUE;
  CK_BBOOL no = CK_FALSE;
  CK_ULONG size = kSealingKeySize;
  std::vector<CK_ATTRIBUTE> settings = uri_->NamingAttributes();
  settings.push_back(Attribute(CKA_VALUE_LEN, size));
  for (const CK_ATTRIBUTE_TYPE type :
       {CKA_TOKEN, CKA_PRIVATE, CKA_SENSITIVE, CKA_ENCRYPT, CKA_DECRYPT}) {
    settings.push_back(Attribute(type, yes));
  }
  for (const CK_ATTRIBUTE_TYPE type :
       {CKA_EXTRACTABLE, CKA_WRAP, CKA_UNWRAP, CKA_DERIVE}) {
    settings.push_back(Attribute(type, no));
  }
  CK_MECHANISM mechanism = {CKM_AES_KEY_GEN, nullptr, 0};
  CK_OBJECT_HANDLE key = CK_INVALID_HANDLE;
  const MutexLock lock(mutex_);
  return Check(module_->C_GenerateKey(session_, &mechanism, settings.data(),
                                      settings.size(), &key),
               "make the key");
}

absl::StatusOr<bool> TokenSession::CheckKey(CK_OBJECT_HANDLE key) {
  CK_KEY_TYPE type = 0;
  CK_ULONG size = 0;
  CK_BBOOL extractable = CK_FALSE;
  std::array wanted = {Attribute(CKA_KEY_TYPE, type),
                       Attribute(CKA_EXTRACTABLE, extractable)};
  CK_ATTRIBUTE wanted_size = Attribute(CKA_VALUE_LEN, size);
  const MutexLock lock(mutex_);
  ISOSIGN_RETURN_IF_ERROR(Check(
      module_->C_GetAttributeValue(session_, key, wanted.data(), wanted.size()),
      "read the key's attributes"));
  // Some types of key, such as DES, have no attribute for their size.
  if (type == CKK_AES) {
    ISOSIGN_RETURN_IF_ERROR(
        Check(module_->C_GetAttributeValue(session_, key, &wanted_size, 1),
              "read the key's size"));
  }
  // SoftHSM gives no size for a key that was imported into it.
  if (type != CKK_AES || (size != kSealingKeySize && size != 0)) {
    return Failure("it is not an AES key of 256 bits");
  }
  // Any value but zero is true.
  return extractable != CK_FALSE;
}

absl::StatusOr<Bytes> TokenSession::Encrypt(CK_OBJECT_HANDLE key,
                                            ByteView nonce,
                                            ByteView associated_data,
                                            const Secret& plain) {
  // Some tokens write a nonce of their own here.
  Bytes used_nonce = ToBytes(nonce);
  CK_GCM_PARAMS parameters = GcmParameters(used_nonce, associated_data);
  CK_MECHANISM mechanism = {CKM_AES_GCM, &parameters, sizeof parameters};
  Bytes ciphertext(plain.size() + kSealTagSize);
  CK_ULONG size = ciphertext.size();
  const MutexLock lock(mutex_);
  ISOSIGN_RETURN_IF_ERROR(
      Check(module_->C_EncryptInit(session_, &mechanism, key),
            "encrypt with AES-GCM"));
  ISOSIGN_RETURN_IF_ERROR(
      Check(module_->C_Encrypt(session_, Input(plain.Expose()), plain.size(),
                               ciphertext.data(), &size),
            "encrypt with AES-GCM"));
  if (size != ciphertext.size() || !std::ranges::equal(used_nonce, nonce)) {
    return Failure("the token does not let its caller choose AES-GCM's nonce");
  }
  return ciphertext;
}

absl::StatusOr<Secret> TokenSession::Decrypt(CK_OBJECT_HANDLE key,
                                             ByteView nonce,
                                             ByteView associated_data,
                                             ByteView ciphertext) {
  CK_GCM_PARAMS parameters = GcmParameters(nonce, associated_data);
  CK_MECHANISM mechanism = {CKM_AES_GCM, &parameters, sizeof parameters};
  Secret plain(ciphertext.size());
  CK_ULONG size = plain.size();
  const MutexLock lock(mutex_);
  ISOSIGN_RETURN_IF_ERROR(
      Check(module_->C_DecryptInit(session_, &mechanism, key),
            "decrypt with AES-GCM"));
  const CK_RV result =
      module_->C_Decrypt(session_, Input(ciphertext), ciphertext.size(),
                         plain.ExposeMutable().data(), &size);
  if (result == CKR_ENCRYPTED_DATA_INVALID ||
      result == CKR_ENCRYPTED_DATA_LEN_RANGE || result == kAeadDecryptFailed) {
    return absl::DataLossError("the seal does not hold");
  }
  ISOSIGN_RETURN_IF_ERROR(Check(result, "decrypt with AES-GCM"));
  return Secret(plain.Expose().first(std::min<size_t>(size, plain.size())));
}

}  // namespace isosign::server
