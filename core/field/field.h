// Fp and Fp² for all the rounds of a batch at once.
//
// A value here is a *column*: one element for each round. So a step is written
// as though for a single round, and runs on however many lanes there are:
//
//   const Fp2 j = 256 * Cube(Square(a) - 3) ...
//
// Where rounds differ, a Mask and Select take the place of a branch. Everything
// takes constant time, and memory is wiped when it is released. The operands of
// an operation come from the same Field.

#ifndef ISOSIGN_CORE_FIELD_FIELD_H_
#define ISOSIGN_CORE_FIELD_FIELD_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "core/base/declassify.h"
#include "core/base/secret.h"
#include "core/field/backend.h"
#include "core/field/element.h"
#include "core/field/kernels.h"
#include "core/field/limb_buffer.h"
#include "core/field/prime.h"

namespace isosign {

// The shape of a column: a prime, a backend and a number of rounds.
class Field {
 public:
  Field(const Prime& prime, const Backend& backend, size_t size);

  // The same arithmetic for another number of rounds.
  Field WithSize(size_t size) const;
  // The same prime without lanes.
  Field Scalar(size_t size) const { return {prime(), *backend_->scalar, size}; }

  const Prime& prime() const { return *prime_; }
  const Kernels& kernels() const { return *kernels_; }
  // The owner of the tables for this field's backend.
  const FieldContext& context() const;
  size_t size() const { return size_; }
  size_t lanes() const { return kernels_->lanes; }
  size_t groups() const { return (size_ + lanes() - 1) / lanes(); }
  // The limbs in a group of Fp.
  size_t fp_limbs() const { return kernels_->limbs * lanes(); }
  // A group of R² mod p, which takes a number into Montgomery form.
  const Limb* r_squared() const { return r_squared_; }

 private:
  const Prime* prime_;
  const Backend* backend_;
  const Kernels* kernels_;
  const Limb* r_squared_;
  size_t size_;
};

// One bit for each round, which may be secret.
class Mask {
 public:
  Mask(const Field& field, bool all);

  // 1 or 0.
  uint64_t operator[](size_t round) const {
    return (groups_[round / lanes_] >> (round % lanes_)) & 1;
  }
  void Set(size_t round, uint64_t bit);
  // Bit j is lane j. Idle lanes have bits too.
  unsigned group(size_t index) const { return groups_[index]; }
  void SetGroup(size_t index, unsigned lanes) { groups_[index] = lanes; }

  // Only for a mask that is public.
  bool AllVartime() const;
  bool AnyVartime() const { return !(~*this).AllVartime(); }

  friend Mask Declassified(Mask mask) {
    Declassify(mask.groups_.data(), mask.groups_.size());
    return mask;
  }

  Mask operator~() const;
  Mask operator&(const Mask& other) const;
  Mask operator|(const Mask& other) const { return ~(~*this & ~other); }
  Mask& operator&=(const Mask& other) { return *this = *this & other; }

 private:
  size_t size_;
  size_t lanes_;
  SecretVector<uint8_t> groups_;
};

template <int kDegree>
class Column {
 public:
  using Value = std::conditional_t<kDegree == 1, Integer, Element>;

  // One value for each round.
  Column(const Field& field, std::span<const Value> values);
  // The same value in every round.
  static Column Broadcast(const Field& field, const Value& value);
  // The same small integer, of size below p, in every round.
  static Column Constant(const Field& field, int64_t value);
  // For code that is about to fill in every group.
  static Column Undefined(const Field& field) { return Column(field); }

  const Field& field() const { return field_; }
  SecretVector<Value> Values() const;

  // The layout is that of kernels.h.
  size_t group_limbs() const { return kDegree * field_.fp_limbs(); }
  Limb* group(size_t index) { return limbs_.data() + index * group_limbs(); }
  const Limb* group(size_t index) const {
    return limbs_.data() + index * group_limbs();
  }
  void ReadGroup(size_t index, Limb* out) const;
  void WriteGroup(size_t index, const Limb* limbs);

  Column& operator+=(const Column& other);
  Column& operator-=(const Column& other);
  Column& operator*=(const Column& other);
  void SquareInPlace();
  // Exchanges the two columns in the rounds where `mask` is set.
  void Swap(Column& other, const Mask& mask);
  Mask IsZero() const;

  // The left operand is taken by value, so a chain of operations reuses one
  // temporary.
  friend Column operator+(Column a, const Column& b) {
    a += b;
    return a;
  }
  friend Column operator-(Column a, const Column& b) {
    a -= b;
    return a;
  }
  friend Column operator*(Column a, const Column& b) {
    a *= b;
    return a;
  }
  friend Column operator+(const Column& a, int64_t b) {
    return Constant(a.field_, b) + a;
  }
  friend Column operator-(const Column& a, int64_t b) { return a + -b; }
  friend Column operator*(int64_t a, const Column& b) {
    return Constant(b.field_, a) * b;
  }
  friend Column operator-(const Column& a) { return Constant(a.field_, 0) - a; }
  friend Column Twice(Column a) {
    a += a;
    return a;
  }
  friend Column Square(Column a) {
    a.SquareInPlace();
    return a;
  }
  friend Column Cube(const Column& a) { return Square(a) * a; }
  friend Mask IsEqual(const Column& a, const Column& b) {
    return (a - b).IsZero();
  }
  friend Column Select(const Mask& mask, Column if_set, Column if_clear) {
    if_clear.Swap(if_set, mask);
    return if_clear;
  }
  friend Column Declassified(Column a) {
    Declassify(a.limbs_.data(), a.limbs_.size() * sizeof(Limb));
    return a;
  }

 private:
  explicit Column(const Field& field)
      : field_(field), limbs_(field.groups() * group_limbs()) {}

  // The limbs are also a row of groups of Fp: kDegree for each group.
  size_t parts() const { return kDegree * field_.groups(); }
  Limb* part(size_t index) { return limbs_.data() + index * field_.fp_limbs(); }
  const Limb* part(size_t index) const {
    return limbs_.data() + index * field_.fp_limbs();
  }

  Field field_;
  LimbBuffer limbs_;
};

using Fp = Column<1>;
using Fp2 = Column<2>;

extern template class Column<1>;
extern template class Column<2>;

Fp Real(const Fp2& a);
Fp Imaginary(const Fp2& a);
Fp2 Complex(const Fp& re, const Fp& im);
Fp2 Conjugate(const Fp2& a);
// re² + im², which is zero only for zero.
Fp Norm(const Fp2& a);
Fp2 operator*(const Fp2& a, const Fp& b);

// By (re, im), as integers in [0, p).
Mask IsLess(const Fp2& a, const Fp2& b);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_FIELD_H_
