#include "core/schemes/sqisign/endomorphisms.h"

#include "core/field/field_context.h"
#include "core/schemes/sqisign/start_basis.h"
#include "core/torsion/scaled_coordinates.h"

namespace isosign::sqisign {

const Endomorphisms& Endomorphisms::Of(const Prime& prime) {
  static constexpr TableId<const Prime*, Endomorphisms> kEndomorphisms;
  return FieldContext::Default().Table(kEndomorphisms, &prime,
                                       [&] { return Endomorphisms(prime); });
}

Endomorphisms::Endomorphisms(const Prime& prime)
    : bits_(prime.a),
      scalars_(Scalars::Of(prime, 2)),
      basis_(PublishedBasis(prime)) {
  const Field field(prime, *AvailableBackends().back()->scalar, 1);
  const Fp2 a = Fp2::Constant(field, 0);
  Inverter inverter;
  const SignedBasis basis = Lift(inverter, a, Basis::Broadcast(field, basis_));
  pairing_logarithm_ =
      ScaledCoordinates(inverter, a, basis, prime.FullPower(2), basis[0])[0].p;

  const auto matrix_of = [&](auto map) {
    return scalars_.Multiply(
        scalars_.Invert(pairing_logarithm_),
        ScaledMatrices(inverter, a, basis, prime.FullPower(2),
                       {map(basis[0]), map(basis[1])})[0]);
  };
  i_ = matrix_of([&](const SignedPoint& point) {
    return SignedPoint{-point.x, point.y * Fp2::Broadcast(field, {0, 1})};
  });
  j_ = matrix_of([](const SignedPoint& point) {
    return SignedPoint{Conjugate(point.x), Conjugate(point.y)};
  });
  k_ = Multiply(i_, j_);
}

// The type Integer wraps around at a multiple of 2^f, so only the final sum
// needs to be reduced.
Matrix Endomorphisms::MatrixOf(const quaternion::Quaternion& element) const {
  const Integer one = element.u.re.ToInteger();
  const Integer i = element.u.im.ToInteger();
  const Integer j = element.v.re.ToInteger();
  const Integer k = element.v.im.ToInteger();
  const auto entry = [&](Coordinates Matrix::* column,
                         Integer Coordinates::* row, const Integer& diagonal) {
    const Integer twice = diagonal + i * (i_.*column.*row) +
                          j * (j_.*column.*row) + k * (k_.*column.*row);
    return twice.LowBits(bits_) >> 1;
  };
  return {.p = {entry(&Matrix::p, &Coordinates::p, one),
                entry(&Matrix::p, &Coordinates::q, 0)},
          .q = {entry(&Matrix::q, &Coordinates::p, 0),
                entry(&Matrix::q, &Coordinates::q, one)}};
}

// P0 and i(P0) are a basis, since Q0's multiple (0, 0) is the only point of
// order 2 that i fixes. The result is the point's coordinates in that basis,
// times an odd number.
quaternion::Gaussian Endomorphisms::AsGaussian(const Coordinates& point) const {
  const Integer real = scalars_.Determinant({point, i_.p});
  return {quaternion::Int::FromInteger(real, bits_),
          quaternion::Int::FromInteger(point.q, bits_)};
}

Matrix Endomorphisms::Multiply(const Matrix& left, const Matrix& right) const {
  return {scalars_.Apply(left, right.p), scalars_.Apply(left, right.q)};
}

Integer Endomorphisms::Reduce(const quaternion::Int& value) const {
  return value.ToInteger().LowBits(bits_);
}

}  // namespace isosign::sqisign
