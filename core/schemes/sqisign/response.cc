#include "core/schemes/sqisign/response.h"

#include <array>

#include "core/quaternion/product_lattice.h"
#include "core/schemes/sqisign/auxiliary.h"
#include "core/schemes/sqisign/endomorphisms.h"

namespace isosign::sqisign {
namespace {

using integer::Divisor;
using integer::Int;
using quaternion::Ideal;
using quaternion::Quaternion;

// The maximum number of trials for a response. About one trial in ten passes.
constexpr int kMaxResponses = 1024;

// Returns the ideal, in its reduced basis, of the secret isogeny followed by
// the challenge's isogeny.
std::optional<Ideal> ChallengeIdeal(const Setting& setting,
                                    const SecretKey& key,
                                    const Integer& challenge) {
  const quaternion::Algebra& algebra = setting.algebra;
  const Endomorphisms& action = Endomorphisms::Of(setting.parameters.prime);
  const Coordinates kernel = action.scalars().Apply(key.matrix, {1, challenge});
  const auto image_of_kernel = [&](const Quaternion& element) {
    return action.AsGaussian(
        action.scalars().Apply(action.MatrixOf(element), kernel));
  };

  const Ideal secret =
      Ideal::FromInert(algebra, key.ideal, LeastNormBits(algebra));
  std::optional<Ideal> ideal = Restrict(
      secret, image_of_kernel(secret.v), image_of_kernel(secret.w),
      Divisor::OfFullWidth(Int(1) << setting.parameters.challenge_bits),
      "steps of the challenge's gcd", setting.limits);
  if (!ideal) return std::nullopt;

  // If the kernel lies above (0, 0), the isogeny starts with the endomorphism
  // 1 - i. Remove that by multiplying by its inverse, (1 + i)/2.
  const uint64_t keep = kernel.p.Bits(0, 1);
  const Quaternion inverse = {{1, 1}, {0, 0}};
  ideal->norm = Select(keep, ideal->norm, ideal->norm >> 1);
  ideal->v = Select(keep, ideal->v, algebra.Multiply(ideal->v, inverse));
  ideal->w = Select(keep, ideal->w, algebra.Multiply(ideal->w, inverse));
  return Reduce(algebra, *ideal, "steps of the challenge's reduction",
                setting.limits);
}

struct Response {
  Quaternion alpha;
  // q, the degree of its isogeny.
  Int degree;
};

// Draws a uniformly random element of the lattice among those of odd degree
// below 2^(e - 1).
std::optional<Response> DrawResponse(const Setting& setting,
                                     const quaternion::ProductLattice& lattice,
                                     Stream& stream) {
  const int bits = setting.parameters.response_length - 1;
  SecretVector<Interval> box;
  std::array<Int, 4> reach;
  for (int n = 0; n < 4; ++n) {
    reach[n] = SquareRoot(
        setting.algebra.p().Quotient(lattice.dual_lengths[n] << bits));
    box.emplace_back(0, reach[n] << 1);
  }
  const Divisor norm(lattice.norm);
  return setting.limits.Search(
      "trials for the response", kMaxResponses,
      [&]() -> std::optional<Response> {
        Quaternion alpha;
        for (int n = 3; n >= 0; --n) {
          alpha = alpha + (stream.Draw(box[n]) - reach[n]) * lattice.basis[n];
        }
        const Int q = norm.Quotient(setting.algebra.Norm(alpha));
        if (integer::Rejects((IsOdd(q) & IsZero(q >> bits)) ^ 1)) {
          return std::nullopt;
        }
        return Response{
            setting.algebra.Narrow(alpha, lattice.norm.bits() + bits),
            q.Narrow(bits)};
      });
}

// Returns ResponsePlan::link. α represents the response relative to the
// isogenies of the commitment's shortest ideal and of J. The two plans use
// other isogenies to reach their curves, so the matrix corrects for both.
Matrix Link(const Setting& setting, const CurvePlan& commitment,
            const Response& response, const Int& j_norm, const CurvePlan& far) {
  const Endomorphisms& action = Endomorphisms::Of(setting.parameters.prime);
  const Quaternion alpha = DivideExactly(
      setting.algebra.Multiply(response.alpha, Conjugate(commitment.beta1)),
      Divisor(commitment.shortest.norm));
  const Integer divisor = action.Reduce(far.degree * j_norm * response.degree);
  return action.scalars().Multiply(
      action.scalars().Invert(divisor),
      action.Multiply(action.MatrixOf(far.correction), action.MatrixOf(alpha)));
}

}  // namespace

std::optional<ResponsePlan> PlanResponse(const Setting& setting,
                                         const SecretKey& key,
                                         const CurvePlan& commitment,
                                         const Integer& challenge,
                                         Stream& responses, Stream& fallback) {
  const auto challenged = ChallengeIdeal(setting, key, challenge);
  if (!challenged) return std::nullopt;
  const auto j = FindPrimeIdeal(setting, *challenged, fallback);
  if (!j) return std::nullopt;

  const auto lattice = ReduceProduct(setting.algebra, ToInert(*j),
                                     commitment.shortest, setting.limits);
  if (!lattice) return std::nullopt;
  const auto response = DrawResponse(setting, *lattice, responses);
  if (!response) return std::nullopt;

  const int length = setting.parameters.response_length;
  const Int rest = ((Int(1) << length) - response->degree).Narrow(length);
  const auto extended = ExtendByAuxiliary(
      setting, *challenged, *j, Divisor::OfFullWidth(rest), responses);
  if (!extended) return std::nullopt;
  const auto far = PlanCurve(setting, *extended);
  if (!far) return std::nullopt;

  const Endomorphisms& action = Endomorphisms::Of(setting.parameters.prime);
  const Scalars& scalars = action.scalars();
  return ResponsePlan{
      .far_kernel = far->kernel,
      .link = Link(setting, commitment, *response, j->norm, *far),
      .degree_ratio = scalars.Multiply(action.Reduce(response->degree),
                                       scalars.Invert(action.Reduce(rest)))};
}

}  // namespace isosign::sqisign
