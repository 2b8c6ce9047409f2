// Writes docs/specifications/vectors/isopok.json to standard output, with each
// result as our verifier gives it. A test compares that with the published
// file.

#include <algorithm>
#include <iostream>

#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "core/schemes/registry.h"
#include "nlohmann/json.hpp"
#include "tests/schemes/isopok_testing.h"
#include "tests/schemes/key_testing.h"

namespace isosign::testing {
namespace {

using isopok::Side;
using Json = nlohmann::ordered_json;

// Computes the values that lie between a signature's inputs and its bytes, with
// which another implementation can find where it first differs.
class Trace {
 public:
  Trace(const isopok::Scheme& scheme, const KeyPair& key,
        const Statement& statement, const Secret& entropy, ByteView signature)
      : scheme_(scheme),
        prime_(scheme.prime),
        field_(prime_, Portable(), 1),
        key_(key),
        statement_(statement),
        signature_(signature),
        master_(scheme.MasterSeed(entropy, key.private_key, statement)),
        salt_(scheme.Salt(master_)) {}

  Json ToJson() {
    const ByteView h = signature_.subspan(kSignatureHeaderSize + salt_.size(),
                                          scheme_.hash_size());
    std::string sides;
    for (const Side side : scheme_.SidesOf(h)) {
      sides += "LBR"[static_cast<int>(side)];
    }
    return {{"digest", Hex(statement_.data())},
            {"master", Hex(master_.Expose())},
            {"salt", Hex(salt_)},
            {"h", Hex(h)},
            {"sides", sides},
            {"e0_basis_2", Show(StartBasis(field_, 2))},
            {"e0_basis_3", Show(StartBasis(field_, 3))},
            {"ker_phi", Show(X(KerPhi()))},
            {"j1", Show(JInvariant(Curve::WithCoefficient(E1())))},
            {"rounds",
             {Square(First(Side::kLeft)), Right(First(Side::kRight)),
              Bottom(FirstBottom(/*above_origin=*/false)),
              Bottom(FirstBottom(/*above_origin=*/true))}}};
  }

 private:
  std::string Show(const Fp2& value) const {
    return Hex(Encode(prime_, value.Values()[0]).Expose());
  }
  std::string Show(Fraction value) { return Show(Affine(std::move(value))); }
  Json Show(const Basis& basis) {
    return {Show(X(basis.p)), Show(X(basis.q)), Show(X(basis.difference))};
  }
  std::string Show(int ell, const Subgroup& subgroup) const {
    return Hex(EncodeSubgroup(prime_, ell, subgroup).Expose());
  }
  Fp2 Affine(Fraction value) {
    inverter_.Invert({&value.denominator});
    return value.numerator * value.denominator;
  }

  Point KerPhi() const {
    const Integer k = Integer::FromBytes(key_.private_key.Expose());
    return StartKernel(field_, 2, std::span(&k, 1));
  }
  Fp2 E1() const {
    ByteReader reader(ByteView(key_.public_key).subspan(kKeyHeaderSize));
    return Fp2::Broadcast(field_, *ReadElement(prime_, reader));
  }

  Response First(Side side) const {
    return ResponsesOf(scheme_, signature_, side)[0];
  }
  Response FirstBottom(bool above_origin) const {
    const auto all = ResponsesOf(scheme_, signature_, Side::kBottom);
    return *std::ranges::find(all, above_origin, [&](const Response& response) {
      return LiesAlongQ(prime_, 2, ReadBottom(prime_, response).kernel) != 0;
    });
  }

  // Returns what the signer computes for a round before it knows the side.
  Json Square(const Response& response) {
    const size_t i = response.round;
    const auto [seed, r3] = scheme_.SecretsOf(master_, i);
    const auto [r2, psi] = scheme_.Expand(salt_, i, seed.Expose());
    const Point ker_psi = StartGenerator(field_, 3, std::span(&psi, 1));
    const Isogeny left = Walk(StartCurve(field_), ker_psi, 3, {KerPhi()});
    const Isogeny bottom = Walk(left.codomain, left.images[0], 2);
    const Fp2 j2 = Affine(JInvariant(left.codomain));
    const Fp2 j3 = Affine(JInvariant(bottom.codomain));
    return {
        {"round", i},
        {"seed", Hex(seed.Expose())},
        {"r2", Hex(r2.Expose())},
        {"r3", Hex(r3.Expose())},
        {"psi_index", Show(3, psi)},
        {"ker_psi", Show(X(ker_psi))},
        {"j2", Show(j2)},
        {"j3", Show(j3)},
        {"c2", Hex(scheme_.CommitToE2(salt_, i, r2.Expose(), j2.Values()[0]))},
        {"c3", Hex(scheme_.CommitToE3(salt_, i, r3.Expose(), j3.Values()[0]))}};
  }

  // Adds the subgroup that a response sends to the round's `values`, and
  // returns its generator.
  Point AddSubgroup(Json& values, const Fp2& a, int ell,
                    const Subgroup& subgroup) {
    const Basis basis = FindBasisVartime(inverter_, a, ell).basis;
    const Point kernel = Generator(a, basis, ell, std::span(&subgroup, 1));
    values["domain"] = Show(a);
    values["basis"] = Show(basis);
    values["index"] = Show(ell, subgroup);
    values["kernel"] = Show(X(kernel));
    return kernel;
  }

  Json Right(const Response& response) {
    Json values = Square(response);
    ByteReader reader(response.bytes);
    AddSubgroup(values, E1(), 3, *ReadSubgroup(prime_, 3, reader));
    return values;
  }

  Json Bottom(const Response& response) {
    Json values = Square(response);
    const auto [e2, subgroup] = ReadBottom(prime_, response);
    const Fp2 a = Fp2::Broadcast(field_, e2);
    const Point kernel = AddSubgroup(values, a, 2, subgroup);
    if (LiesAlongQ(prime_, 2, subgroup) != 0) {
      const Model moved = Models(inverter_, a).moved();
      values["moved"] = {
          {"alpha", Show(moved.origin)},
          {"u", Show(Fraction{Fp2::Constant(field_, 1), moved.scale})},
          {"domain", Show(moved.a)},
          {"kernel", Show(X(moved.Map(kernel)))}};
    }
    return values;
  }

  const isopok::Scheme& scheme_;
  const Prime& prime_;
  const Field field_;
  const KeyPair& key_;
  const Statement& statement_;
  const ByteView signature_;
  const Secret master_;
  const Bytes salt_;
  Inverter inverter_;
};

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

  void AddIntermediateValues() {
    const Statement statement = key_.About("message", "context");
    json_["intermediate"] =
        Trace(dynamic_cast<const isopok::Scheme&>(key_.algorithm), key_.pair,
              statement, SeededEntropy(2), signature_)
            .ToJson();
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
  small.AddIntermediateValues();
  Entry large(engine, "isopok-p751");
  large.AddIsopokCases();
  large.AddIntermediateValues();
  Entry hybrid(engine, "isopok-p434-ed25519");
  hybrid.AddHybridCases();
  std::cout << isosign::testing::Json(
                   {small.json(), large.json(), hybrid.json()})
                   .dump(1)
            << '\n';
}
