// Writes docs/specifications/vectors/isopok.json to standard output, with each
// result as our verifier gives it. A test compares that with the published
// file.

#include <iostream>

#include "core/schemes/registry.h"
#include "nlohmann/json.hpp"
#include "tests/schemes/isopok_testing.h"
#include "tests/schemes/key_testing.h"

namespace isosign::testing {
namespace {

using isopok::Side;
using Json = nlohmann::ordered_json;

class Entry {
 public:
  Entry(batch::Engine& engine, const std::string& name)
      : key_(engine, *Must(FindAlgorithm(name)), 1),
        signature_(key_.Sign(key_.About("message", "context"), 2)),
        json_{{"algorithm", name},
              {"key_entropy", Hex(SeededEntropy(1).Expose())},
              {"private_key", Hex(key_.pair.private_key.Expose())},
              {"public_key", Hex(key_.pair.public_key)},
              {"sign_entropy", Hex(SeededEntropy(2).Expose())},
              {"message", Hex(AsBytes("message"))},
              {"context", Hex(AsBytes("context"))},
              {"signature", Hex(signature_)}} {
    Add("unchanged", Json::object());
    Replace("another message", "message", AsBytes("massage"));
    Replace("another context", "context", {});
    Replace("another key", "public_key",
            TestKey(engine, key_.algorithm, 3).pair.public_key);
    Bytes key = key_.pair.public_key;
    key[1] = 1;
    Replace("a key with another algorithm's id", "public_key", key);
    key = key_.pair.public_key;
    key.push_back(0);
    Replace("a long key", "public_key", key);
    Flip("the format", 0);
    Flip("the algorithm's id", 1);
    Flip("the key's fingerprint", 9);
    Flip("the last byte", signature_.size() - 1);
    Splice("a byte removed", signature_.size() - 1, 1, {});
    Splice("a byte added", signature_.size(), 0, Bytes(1));
    Splice("empty", 0, signature_.size(), {});
  }

  void AddIsopokCases() {
    const auto& scheme = dynamic_cast<const isopok::Scheme&>(key_.algorithm);
    const Prime& prime = scheme.prime;
    const size_t n = scheme.seed_size();
    const auto first = [&](Side side) {
      return ResponsesOf(scheme, signature_, side)[0];
    };
    const Response left = first(Side::kLeft);
    const Response middle = first(Side::kBottom);
    const Response right = first(Side::kRight);
    const auto end = [](const Response& r) {
      return r.offset + r.bytes.size();
    };
    Flip("the salt", kSignatureHeaderSize);
    Flip("h", kSignatureHeaderSize + 2 * n);
    Flip("a left seed", left.offset);
    Flip("a left C3", left.offset + n);
    Flip("a bottom subgroup", middle.offset + prime.fp2_size());
    Flip("a bottom r2", end(middle) - 2 * n);
    Flip("a bottom r3", end(middle) - n);
    Flip("a right subgroup", right.offset);
    Flip("a right r3", end(right) - 3 * n);
    Flip("a right C2", end(right) - n);

    const auto [e2, kernel] = ReadBottom(prime, middle);
    const auto bottom = [&](const char* name, const isopok::Bottom& other) {
      Overwrite(name, middle.offset, EncodeBottom(prime, other));
    };
    bottom("the same isogeny from another model of E2",
           InAnotherModel(prime, {e2, kernel}));
    bottom("E2 with p added", {{e2.re + prime.p, e2.im}, kernel});
    bottom("a singular E2", {{2}, kernel});
    bottom("an ordinary E2", {{3}, kernel});
    bottom("a bottom index out of range",
           {e2, {kernel.index + SubgroupCount(prime, 2)}});
    Overwrite("a right index out of range", right.offset,
              EncodeSubgroup(prime, 3, {SubgroupCount(prime, 3)}).Expose());

    ByteReader reader(ByteView(key_.pair.public_key).subspan(kKeyHeaderSize));
    const Element e1 = *ReadElement(prime, reader);
    const auto curve = [&](const char* name, const Element& a) {
      Replace(name, "public_key", scheme.WrapKey(Encode(prime, a).Expose()));
    };
    curve("a singular key", {2});
    curve("an ordinary key", {3});
    curve("another model of the key", {prime.p - e1.re, prime.p - e1.im});
    curve("the key with p added", {e1.re + prime.p, e1.im});
    Replace("a short key", "public_key",
            ByteView(key_.pair.public_key).first(100));
  }

  void AddHybridCases() {
    const size_t middle = kSignatureHeaderSize + 64;
    const Bytes other = key_.Sign(key_.About("massage", "context"));
    Splice("no Ed25519 half", kSignatureHeaderSize, 64, {});
    Splice("no isopok half", middle, signature_.size() - middle, {});
    Overwrite("the Ed25519 half of another message", 0,
              ByteView(other).first(middle));
    Flip("the isopok half's fingerprint", middle + 9);
  }

  const Json& json() const { return json_; }

 private:
  void Replace(const char* name, const char* field, ByteView value) {
    Add(name, {{field, Hex(value)}});
  }
  void Splice(const std::string& name, size_t offset, size_t remove,
              ByteView insert) {
    Add(name,
        {{"splice",
          {{"offset", offset}, {"remove", remove}, {"insert", Hex(insert)}}}});
  }
  void Overwrite(const std::string& name, size_t offset, ByteView part) {
    Splice(name, offset, part.size(), part);
  }
  void Flip(const std::string& what, size_t offset) {
    Overwrite("a bit of " + what, offset, Bytes(1, signature_[offset] ^ 1));
  }

  void Add(const std::string& name, const Json& change) {
    Json entry = {{"name", name}, {"result", Result(change)}};
    entry.update(change);
    json_["cases"].push_back(entry);
  }

  const char* Result(const Json& change) const {
    const auto field = [&](const char* name) {
      return FromHex(change.value(name, json_[name].get<std::string>()));
    };
    Bytes signature = signature_;
    if (change.contains("splice")) {
      const Json& splice = change["splice"];
      const Bytes insert = FromHex(splice["insert"]);
      const auto at = signature.begin() + splice["offset"].get<size_t>();
      signature.insert(signature.erase(at, at + splice["remove"].get<size_t>()),
                       insert.begin(), insert.end());
    }
    const auto verifier =
        key_.engine.Run(key_.algorithm.LoadVerifier(field("public_key")));
    if (!verifier.ok()) return "bad key";
    const Statement statement = Must(Statement::FromMessage(
        key_.algorithm.info(), field("message"), field("context")));
    return Must(key_.engine.Run((*verifier)->Verify(statement, signature)))
                   .valid()
               ? "valid"
               : "invalid";
  }

  TestKey key_;
  Bytes signature_;
  Json json_;
};

}  // namespace
}  // namespace isosign::testing

int main() {
  using isosign::testing::Entry;
  isosign::batch::Engine engine;
  Entry small(engine, "isopok-p434");
  small.AddIsopokCases();
  Entry large(engine, "isopok-p751");
  large.AddIsopokCases();
  Entry hybrid(engine, "isopok-p434-ed25519");
  hybrid.AddHybridCases();
  std::cout << isosign::testing::Json(
                   {small.json(), large.json(), hybrid.json()})
                   .dump(1)
            << '\n';
}
