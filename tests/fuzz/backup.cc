// Any bytes as a backup file. Its pages are restored even if the checksum will
// turn out wrong, as an attacker could mend that. No page may change the store:
// nobody without the master key can seal anything new.

#include "client/backup.h"

#include <sstream>

#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/served.h"

namespace isosign::testing {
namespace {

Bytes BackUp() {
  Bytes file;
  BackUpStore(*Served::Get().client, [&](ByteView piece) {
    Append(file, piece);
    return absl::OkStatus();
  }).value();
  return file;
}

const Bytes& Honest() {
  static const Bytes file = BackUp();
  return file;
}

absl::Status Restore(v1::BackupPage& page) {
  v1::RestoreRequest request;
  request.mutable_page()->Swap(&page);
  const auto reply = Served::Get().client->Restore(request);
  ISOSIGN_CHECK(reply.ok() || IsTheCallersFault(reply.status()));
  ISOSIGN_CHECK(!reply.ok() ||
                reply->keys_added() + reply->keys_updated() == 0);
  return absl::OkStatus();
}

}  // namespace

std::vector<Bytes> Seeds() { return {Honest()}; }

void Check(ByteView input) {
  std::istringstream file(ToString(input));
  const absl::Status read = ReadBackup(file, Restore);
  ISOSIGN_CHECK(read.ok() || absl::IsDataLoss(read) ||
                absl::IsInvalidArgument(read));
  ISOSIGN_CHECK(read.ok() || ToBytes(input) != Honest());
  ISOSIGN_CHECK(BackUp() == Honest());
}

}  // namespace isosign::testing
