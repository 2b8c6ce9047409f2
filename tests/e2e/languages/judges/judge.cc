// The judge for the C++ library. README.md says what it reads and prints.

#include <array>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>

#include "isosign/proofs.h"
#include "isosign/verify.h"

namespace api = isosign::api;

namespace {

using Case = std::array<std::string, 5>;

bool ReadCase(std::istream& file, Case& fields) {
  for (std::string& field : fields) {
    uint32_t size = 0;
    file.read(reinterpret_cast<char*>(&size), sizeof(size));
    field.resize(size);
    file.read(field.data(), size);
  }
  return file.good();
}

const char* Judge(const api::Context& context, const Case& fields) {
  const auto& [algorithm, key_file, bytes, context_string, signature] = fields;
  const auto key = api::PublicKey::Load(context, key_file, algorithm);
  if (absl::IsUnimplemented(key.status())) return "unsupported";
  if (!key.ok()) return "bad_key";
  const api::Message message = {bytes, context_string};
  if (key->algorithm().is_undeniable) {
    const auto check = api::ProofCheck::Start(
        *key, {api::ProofKind::kConfirm, message, signature});
    if (!check.ok()) return "error";
    return check->result_without_proof() ? "plainly_false" : "needs_proof";
  }
  const auto verdict = api::Verify(*key, message, signature);
  if (!verdict.ok()) return "error";
  if (verdict->valid) return "valid";
  return verdict->unknown_key ? "unknown_key" : "invalid";
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const api::Context context =
      api::Context::Create({.allow_broken = true}).value();
  std::ifstream file(argv[1], std::ios::binary);
  for (Case fields; ReadCase(file, fields);) {
    std::cout << Judge(context, fields) << "\n";
  }
}
