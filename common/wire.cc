#include "common/wire.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace isosign {
namespace {

namespace protobuf = google::protobuf;

constexpr size_t kBytesPerField = 128;

enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// Counts until the end, a fault or the limit. The tags that open and close a
// group count as fields. None of our messages holds itself or a packed list.
void CountFields(ByteView bytes, const protobuf::Descriptor& type,
                 size_t& count) {
  protobuf::io::CodedInputStream in(bytes.data(), bytes.size());
  for (uint32_t tag; count <= kMaxFields && (tag = in.ReadTag()) != 0;
       ++count) {
    uint64_t value = 0;
    const int wire_type = tag % 8;
    if (wire_type == kFixed64 || wire_type == kFixed32)
      in.Skip(wire_type == kFixed64 ? 8 : 4);
    if (wire_type == kVarint || wire_type == kDelimited)
      in.ReadVarint64(&value);
    if (wire_type != kDelimited) continue;
    // The parser takes what there is of a message that is cut short.
    const ByteView rest = bytes.subspan(in.CurrentPosition());
    const ByteView body = rest.first(std::min<uint64_t>(value, rest.size()));
    const protobuf::FieldDescriptor* field = type.FindFieldByNumber(tag / 8);
    if (field != nullptr && field->message_type() != nullptr) {
      CountFields(body, *field->message_type(), count);
    }
    in.Skip(body.size());
  }
}

}  // namespace

absl::StatusOr<size_t> ParseBounded(ByteView bytes,
                                    protobuf::Message& message) {
  size_t fields = 0;
  CountFields(bytes, *message.GetDescriptor(), fields);
  if (fields > kMaxFields) {
    return absl::InvalidArgumentError(
        absl::StrCat("the ", message.GetDescriptor()->name(), " has more than ",
                     kMaxFields, " fields"));
  }
  if (!message.ParseFromArray(bytes.data(), bytes.size())) {
    return absl::InvalidArgumentError(
        absl::StrCat("the bytes are not a ", message.GetDescriptor()->name(),
                     ", or one of its strings is not UTF-8"));
  }
  return bytes.size() + fields * kBytesPerField;
}

}  // namespace isosign
