#include "core/field/field.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "core/base/check.h"
#include "core/field/field_context.h"

namespace isosign {
namespace {

void SetLane(const Kernels& k, Limb* group, size_t lane, const Integer& value) {
  for (int i = 0; i < k.limbs; ++i) {
    group[i * k.lanes + lane] = value.Bits(i * k.radix, k.radix);
  }
}

void SetAllLanes(const Kernels& k, Limb* group, const Integer& value) {
  for (int i = 0; i < k.limbs; ++i) {
    std::fill_n(group + i * k.lanes, k.lanes, value.Bits(i * k.radix, k.radix));
  }
}

Integer GetLane(const Kernels& k, const Limb* group, size_t lane) {
  Integer out;
  for (int i = 0; i < k.limbs; ++i) {
    const int index = i * k.radix / 64;
    const Uint128 shifted = Uint128{group[i * k.lanes + lane]}
                            << (i * k.radix % 64);
    out.word[index] |= static_cast<uint64_t>(shifted);
    if (index + 1 < Integer::kWords) out.word[index + 1] |= shifted >> 64;
  }
  return out;
}

LimbBuffer ComputeRSquared(const Prime& prime, const Kernels& k) {
  Integer power = 1;
  for (int i = 0; i < 2 * k.limbs * k.radix; ++i) {
    power = SubtractIfAtLeast(power + power, prime.p);
  }
  LimbBuffer group(k.limbs * k.lanes);
  SetAllLanes(k, group.data(), power);
  return group;
}

// Returns one part of a value. An Integer has one part, and an Element has two.
template <class Value>
auto& PartOf(Value& value, size_t index) {
  if constexpr (std::is_same_v<std::remove_const_t<Value>, Integer>) {
    return value;
  } else {
    return index == 0 ? value.re : value.im;
  }
}

Fp PartOfColumn(const Fp2& a, size_t index) {
  Fp out = Fp::Undefined(a.field());
  for (size_t g = 0; g < a.field().groups(); ++g) {
    out.WriteGroup(g, a.group(g) + index * out.group_limbs());
  }
  return out;
}

}  // namespace

Field::Field(const Prime& prime, const Backend& backend, size_t size)
    : prime_(&prime),
      backend_(&backend),
      kernels_(backend.kernels(prime)),
      size_(size) {
  ISOSIGN_CHECK(kernels_ != nullptr && size > 0);
  static constexpr TableId<const Kernels*, LimbBuffer> kRSquared;
  r_squared_ = context()
                   .Table(kRSquared, kernels_,
                          [&] { return ComputeRSquared(prime, *kernels_); })
                   .data();
}

const FieldContext& Field::context() const {
  return FieldContext::Of(*backend_);
}

Field Field::WithSize(size_t size) const {
  Field other = *this;
  other.size_ = size;
  return other;
}

Mask::Mask(const Field& field, bool all)
    : size_(field.size()),
      lanes_(field.lanes()),
      groups_(field.groups(), all ? 0xff : 0) {}

void Mask::Set(size_t round, uint64_t bit) {
  groups_[round / lanes_] ^= ((*this)[round] ^ bit) << (round % lanes_);
}

bool Mask::AllVartime() const {
  for (size_t round = 0; round < size_; ++round) {
    if (!(*this)[round]) return false;
  }
  return true;
}

Mask Mask::operator~() const {
  Mask out = *this;
  for (uint8_t& lanes : out.groups_) lanes = ~lanes;
  return out;
}

Mask Mask::operator&(const Mask& other) const {
  assert(size_ == other.size_ && lanes_ == other.lanes_);
  Mask out = *this;
  for (size_t g = 0; g < groups_.size(); ++g)
    out.groups_[g] &= other.groups_[g];
  return out;
}

template <int kDegree>
Column<kDegree>::Column(const Field& field, std::span<const Value> values)
    : Column(field) {
  ISOSIGN_CHECK(values.size() == field.size());
  const Kernels& k = field.kernels();
  std::memset(limbs_.data(), 0, limbs_.size() * sizeof(Limb));
  for (size_t round = 0; round < values.size(); ++round) {
    for (size_t c = 0; c < kDegree; ++c) {
      SetLane(k, part(round / k.lanes * kDegree + c), round % k.lanes,
              PartOf(values[round], c));
    }
  }
  for (size_t i = 0; i < parts(); ++i) {
    k.fp_multiply(part(i), part(i), field.r_squared());
  }
}

template <int kDegree>
Column<kDegree> Column<kDegree>::Broadcast(const Field& field,
                                           const Value& value) {
  Column out(field);
  for (size_t c = 0; c < kDegree; ++c) {
    SetAllLanes(field.kernels(), out.part(c), PartOf(value, c));
    field.kernels().fp_multiply(out.part(c), out.part(c), field.r_squared());
  }
  for (size_t g = 1; g < field.groups(); ++g) out.WriteGroup(g, out.group(0));
  return out;
}

template <int kDegree>
Column<kDegree> Column<kDegree>::Constant(const Field& field, int64_t value) {
  return Broadcast(
      field, Value{value < 0 ? field.prime().p - -value : Integer(value)});
}

template <int kDegree>
auto Column<kDegree>::Values() const -> SecretVector<Value> {
  const Kernels& k = field_.kernels();
  LimbBuffer one(field_.fp_limbs());
  SetAllLanes(k, one.data(), 1);
  Column plain(field_);
  for (size_t i = 0; i < parts(); ++i) {
    k.fp_multiply(plain.part(i), part(i), one.data());
    k.fp_canonical(plain.part(i), plain.part(i));
  }
  SecretVector<Value> values(field_.size());
  for (size_t round = 0; round < values.size(); ++round) {
    for (size_t c = 0; c < kDegree; ++c) {
      PartOf(values[round], c) = GetLane(
          k, plain.part(round / k.lanes * kDegree + c), round % k.lanes);
    }
  }
  return values;
}

template <int kDegree>
void Column<kDegree>::ReadGroup(size_t index, Limb* out) const {
  std::memcpy(out, group(index), group_limbs() * sizeof(Limb));
}

template <int kDegree>
void Column<kDegree>::WriteGroup(size_t index, const Limb* limbs) {
  std::memcpy(group(index), limbs, group_limbs() * sizeof(Limb));
}

template <int kDegree>
Column<kDegree>& Column<kDegree>::operator+=(const Column& other) {
  assert(limbs_.size() == other.limbs_.size());
  for (size_t i = 0, n = parts(); i < n; ++i) {
    field_.kernels().fp_add(part(i), part(i), other.part(i));
  }
  return *this;
}

template <int kDegree>
Column<kDegree>& Column<kDegree>::operator-=(const Column& other) {
  assert(limbs_.size() == other.limbs_.size());
  for (size_t i = 0, n = parts(); i < n; ++i) {
    field_.kernels().fp_subtract(part(i), part(i), other.part(i));
  }
  return *this;
}

template <int kDegree>
Column<kDegree>& Column<kDegree>::operator*=(const Column& other) {
  assert(limbs_.size() == other.limbs_.size());
  const Kernels& k = field_.kernels();
  const auto multiply = kDegree == 1 ? k.fp_multiply : k.fp2_multiply;
  for (size_t g = 0, n = field_.groups(); g < n; ++g) {
    multiply(group(g), group(g), other.group(g));
  }
  return *this;
}

template <int kDegree>
void Column<kDegree>::SquareInPlace() {
  const Kernels& k = field_.kernels();
  const auto square = kDegree == 1 ? k.fp_square : k.fp2_square;
  for (size_t g = 0, n = field_.groups(); g < n; ++g)
    square(group(g), group(g));
}

template <int kDegree>
void Column<kDegree>::Swap(Column& other, const Mask& mask) {
  assert(limbs_.size() == other.limbs_.size());
  for (size_t i = 0, n = parts(); i < n; ++i) {
    field_.kernels().fp_swap(part(i), other.part(i), mask.group(i / kDegree));
  }
}

template <int kDegree>
Mask Column<kDegree>::IsZero() const {
  const Kernels& k = field_.kernels();
  Mask zero(field_, true);
  LimbBuffer canonical(field_.fp_limbs());
  for (size_t i = 0, n = parts(); i < n; ++i) {
    k.fp_canonical(canonical.data(), part(i));
    unsigned lanes = 0;
    for (int lane = 0; lane < k.lanes; ++lane) {
      Limb bits = 0;
      for (int j = 0; j < k.limbs; ++j) {
        bits |= canonical.data()[j * k.lanes + lane];
      }
      lanes |= IsZeroBit(bits) << lane;
    }
    zero.SetGroup(i / kDegree, zero.group(i / kDegree) & lanes);
  }
  return zero;
}

template class Column<1>;
template class Column<2>;

Fp Real(const Fp2& a) { return PartOfColumn(a, 0); }

Fp Imaginary(const Fp2& a) { return PartOfColumn(a, 1); }

Fp2 Complex(const Fp& re, const Fp& im) {
  Fp2 out = Fp2::Undefined(re.field());
  for (size_t g = 0; g < re.field().groups(); ++g) {
    re.ReadGroup(g, out.group(g));
    im.ReadGroup(g, out.group(g) + re.group_limbs());
  }
  return out;
}

Fp2 Conjugate(const Fp2& a) { return Complex(Real(a), -Imaginary(a)); }

Fp Norm(const Fp2& a) { return Square(Real(a)) + Square(Imaginary(a)); }

Fp2 operator*(const Fp2& a, const Fp& b) {
  return Complex(Real(a) * b, Imaginary(a) * b);
}

Mask IsLess(const Fp2& a, const Fp2& b) {
  const SecretVector<Element> left = a.Values();
  const SecretVector<Element> right = b.Values();
  Mask less(a.field(), false);
  for (size_t i = 0; i < left.size(); ++i) {
    less.Set(i, IsLess(left[i], right[i]));
  }
  return less;
}

}  // namespace isosign
