// Who may do what to which keys. docs/guides/access.md has the format.

#ifndef ISOSIGN_COMMON_POLICY_H_
#define ISOSIGN_COMMON_POLICY_H_

#include <bitset>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/key_name.h"
#include "core/base/bytes.h"

namespace isosign {

enum class Permission {
  kSign,
  kVerify,
  kProve,
  kRead,
  kCreate,
  kRotate,
  kDisable,
  kDestroy,
  // From here on they are about no one key.
  kVerifySupplied,
  kBackup,
  kRestore,
  kChangeMasterKey,
};
inline constexpr const char* kPermissionNames[] = {
    "sign",    "verify",  "prove",
    "read",    "create",  "rotate",
    "disable", "destroy", "verify-supplied",
    "backup",  "restore", "change-master-key"};

constexpr bool IsOnAKey(Permission permission) {
  return permission < Permission::kVerifySupplied;
}

// One line of a policy, without its caller.
struct Rule {
  std::bitset<std::size(kPermissionNames)> permissions;
  std::vector<NameRange> keys;
};
using Rules = std::vector<std::shared_ptr<const Rule>>;

// What one caller may do. Every error is PERMISSION_DENIED.
class Grants {
 public:
  Grants(std::string caller, Rules rules)
      : caller_(std::move(caller)), rules_(std::move(rules)) {}

  absl::Status CheckAny() const;
  // `key` has passed CheckKeyName, or the permission is about no key.
  absl::Status Check(Permission permission, const std::string& key = "") const;
  // The names of the keys that the caller may read; an error if there are none.
  absl::StatusOr<std::vector<NameRange>> Readable() const;

 private:
  absl::Status Deny(const std::string& what) const;

  std::string caller_;
  Rules rules_;
};

class Policy {
 public:
  // Denies everything.
  Policy() = default;
  static Policy AllowingAll() { return Parse("* all *").value(); }
  // INVALID_ARGUMENT, with the number of the first bad line.
  static absl::StatusOr<Policy> Parse(const std::string& text);

  // Parses the text of a file. The error names `path`.
  static absl::StatusOr<Policy> ParseFile(const std::string& path,
                                          ByteView text);

  // `caller` is a name from caller_name.h.
  Grants GrantsOf(const std::string& caller) const;

  // One message for each line that can never match a caller. Each starts with
  // the line's number.
  const std::vector<std::string>& warnings() const { return warnings_; }
  // The numbers of the lines that only a caller with a certificate can match.
  const std::vector<size_t>& certificate_lines() const {
    return certificate_lines_;
  }

 private:
  absl::Status AddLine(const std::string& line, size_t number);

  // By the caller's whole name, and by a prefix of it.
  std::map<std::string, Rules> named_;
  std::map<std::string, Rules> prefixed_;
  std::vector<std::string> warnings_;
  std::vector<size_t> certificate_lines_;
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_POLICY_H_
