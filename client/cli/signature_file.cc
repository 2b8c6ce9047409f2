#include "client/cli/signature_file.h"

#include <optional>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "client/programs/files.h"
#include "common/text_file.h"
#include "core/base/status_macros.h"
#include "core/formats/ecdsa_format.h"
#include "core/formats/signature_form.h"
#include "core/formats/text_encoding.h"

namespace isosign::cli {
namespace {

// Returns the size limit of a signature file. It allows for hex with spaces
// between the bytes, in UTF-16.
size_t LargestSignatureFile(const AlgorithmInfo& algorithm) {
  return 8 * algorithm.max_signature_size + 4096;
}

// Returns the size of a signature under --signature-format p1363, and otherwise
// nothing.
std::optional<size_t> P1363SizeIfChosen(const SignatureFileFormat& format,
                                        const AlgorithmInfo& algorithm) {
  return format.ecdsa_format == "p1363" ? P1363Size(algorithm) : std::nullopt;
}

absl::StatusOr<Bytes> DecodeSignature(const std::string& path,
                                      const SignatureFileFormat& format,
                                      const AlgorithmInfo& algorithm,
                                      ByteView file) {
  if (format.encoding == "binary") return ToBytes(file);
  const auto refusal = [&](const auto&... why) {
    return programs::InFile(path,
                            absl::InvalidArgumentError(absl::StrCat(why...)));
  };
  if (file.size() > LargestSignatureFile(algorithm)) {
    return refusal("it is too long for a signature of ", algorithm.name, " in ",
                   format.encoding);
  }
  std::optional<Bytes> bytes =
      format.encoding == "hex" ? DecodeHex(file) : DecodeBase64(file);
  if (bytes) return *std::move(bytes);
  absl::Status error = ExplainParseError(
      programs::InputName(path), file,
      refusal("it is not ", format.encoding,
              ": it has other characters, or has been cut short"));
  if (IsAsciiText(file) || file.size() > algorithm.max_signature_size) {
    return error;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      error.message(), ", or if it is binary, leave out --encoding"));
}

}  // namespace

absl::Status CheckSignatureFormat(const SignatureFileFormat& format,
                                  const AlgorithmInfo& algorithm) {
  if (format.ecdsa_format.empty() || P1363Size(algorithm)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "--signature-format is for ECDSA, but the key's algorithm is ",
      algorithm.name));
}

std::string FormFaults::Explain(const std::string& reason) const {
  return absl::StrCat(wrong_size.empty() ? reason : wrong_size,
                      guess.empty() ? "" : "; ", guess);
}

absl::StatusOr<SignatureFile> ReadSignature(const std::string& path,
                                            const SignatureFileFormat& format,
                                            const AlgorithmInfo& algorithm) {
  ISOSIGN_RETURN_IF_ERROR(CheckSignatureFormat(format, algorithm));
  ISOSIGN_ASSIGN_OR_RETURN(
      const Bytes file,
      programs::ReadFile(path, LargestSignatureFile(algorithm)));
  ISOSIGN_ASSIGN_OR_RETURN(Bytes bytes,
                           DecodeSignature(path, format, algorithm, file));
  const std::optional<size_t> p1363_size = P1363SizeIfChosen(format, algorithm);
  if (bytes.size() == p1363_size) return SignatureFile{P1363ToDer(bytes)};

  // Hex is valid base64 too, and then decodes to other bytes.
  const bool is_hex = format.encoding == "base64" && DecodeHex(file);
  FormFaults faults{.guess = GuessFormFault(algorithm, is_hex ? file : bytes)};
  if (p1363_size) {
    faults.wrong_size = absl::StrCat("a p1363 signature of ", algorithm.name,
                                     " has exactly ", *p1363_size, " bytes");
    if (DerToP1363(bytes, *p1363_size)) {
      faults.guess = "it is DER, so leave out --signature-format";
    }
    bytes.clear();  // DER must not be valid where r and s were asked for.
  } else if (bytes.size() > algorithm.max_signature_size) {
    faults.wrong_size = absl::StrCat(
        "the signature is too long: ", algorithm.name,
        " signatures have at most ", algorithm.max_signature_size, " bytes");
  }
  return SignatureFile{std::move(bytes), std::move(faults)};
}

absl::StatusOr<size_t> WriteSignature(const std::string& path,
                                      const SignatureFileFormat& format,
                                      const AlgorithmInfo& algorithm,
                                      Bytes signature) {
  if (const std::optional<size_t> size = P1363SizeIfChosen(format, algorithm)) {
    std::optional<Bytes> converted = DerToP1363(signature, *size);
    if (!converted)
      return absl::InternalError("the server's signature is not DER");
    signature = *std::move(converted);
  }
  if (format.encoding == "binary") {
    ISOSIGN_RETURN_IF_ERROR(programs::WriteBinary(path, signature));
  } else {
    const std::string text = format.encoding == "hex"
                                 ? Hex(signature)
                                 : absl::Base64Escape(ToString(signature));
    ISOSIGN_RETURN_IF_ERROR(programs::WriteText(path, text + "\n"));
  }
  return signature.size();
}

}  // namespace isosign::cli
