#include "core/torsion/find_basis.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/field/field_context.h"
#include "core/field/roots.h"

namespace isosign {
namespace {

// The number of the last candidate. Candidates are numbered by r, which starts
// at 1 and also stays below p. A supersingular curve over a real prime runs out
// of them with a chance below 2^-230.
constexpr uint64_t kLastCandidate = 512;

// The public constants of the searches for ℓ = 2 and ℓ = 3.
struct Candidates {
  explicit Candidates(const Field& field);

  std::vector<uint64_t> all;
  // The candidates for which 1 + (r + i)² is not a square, at index 0, and
  // those for which it is, at index 1.
  std::vector<uint64_t> by_character[2];
  Element non_square = {0, 1};  // The first non-square among k + i.
};

// Returns 1 + w² for w = r + i, which is never zero. The paper has w = u₀r, but
// then no r works for some curves: for u₀ = 1 + i, those whose A² has the real
// part 2.
Fp2 EntangledDenominator(const Fp& r) { return Complex(Square(r), Twice(r)); }

Fp Numbers(const Field& field, std::span<const uint64_t> numbers) {
  return {field, std::vector<Integer>(numbers.begin(), numbers.end())};
}

Candidates::Candidates(const Field& field) {
  for (uint64_t r = 1; r <= kLastCandidate && IsLess(r, field.prime().p); ++r) {
    all.push_back(r);
  }
  const Mask square =
      IsSquare(EntangledDenominator(Numbers(field.WithSize(all.size()), all)));
  for (size_t i = 0; i < all.size(); ++i) {
    by_character[square[i]].push_back(all[i]);
  }
  while (IsSquare(Fp2::Broadcast(field.Scalar(1), non_square)).AllVartime()) {
    non_square.re = non_square.re + 1;
  }
}

const Candidates& CandidatesFor(const Field& field) {
  static constexpr TableId<const Prime*, Candidates> kCandidates;
  return field.context().Table(kCandidates, &field.prime(),
                               [&] { return Candidates(field); });
}

// The state of one round's search.
struct SearchState {
  Element a;
  std::span<const uint64_t> untried;
  // The number of points still to find. It is 0 once the search is given up.
  size_t wanted;
  // The last candidate that was accepted.
  uint64_t r = 0;
  // For ℓ = 3: the x-coordinates of the points found so far, and that of the
  // last point's multiple of order 3.
  std::vector<Element> xs = {};
  Element base = {};
};

// The candidates that are tested together, one in each lane. One round may have
// several of the lanes.
struct Attempts {
  std::vector<SearchState*> searches;
  Fp2 a;
  Fp r;
  std::vector<uint64_t> numbers;  // The same r, as plain integers.
};

// Calls `test` to test candidates, until every round has found its points,
// given up, or run out of candidates. Rounds that are done release their lanes,
// and spare lanes test later candidates in advance. A round's candidates are
// tested in order, so other rounds do not change its result.
template <class Test>
void Search(const Field& field, std::span<SearchState> searches, Test test) {
  for (;;) {
    std::vector<SearchState*> owners;
    std::vector<Element> as;
    std::vector<uint64_t> numbers;
    for (size_t turn = 0, before = 1; before != owners.size(); ++turn) {
      before = owners.size();
      for (SearchState& search : searches) {
        const bool spare = owners.size() % field.lanes() != 0;
        if (search.wanted == 0 || search.untried.empty()) continue;
        if (turn >= search.wanted && !spare) continue;
        owners.push_back(&search);
        as.push_back(search.a);
        numbers.push_back(search.untried.front());
        search.untried = search.untried.subspan(1);
      }
    }
    if (owners.empty()) return;
    const Field lanes = field.WithSize(owners.size());
    test(Attempts{owners, Fp2(lanes, as), Numbers(lanes, numbers), numbers});
  }
}

// Starts each round's search for `points` points, or for none if its curve is
// singular.
std::vector<SearchState> Seekers(const Fp2& a, size_t points) {
  const Mask smooth = IsSmooth(Curve::WithCoefficient(a));
  std::vector<SearchState> searches;
  for (const Element& value : a.Values()) {
    searches.push_back({value, CandidatesFor(a.field()).all,
                        smooth[searches.size()] ? points : 0});
  }
  return searches;
}

std::vector<uint64_t> LastCandidates(std::span<const SearchState> searches) {
  std::vector<uint64_t> numbers;
  numbers.reserve(searches.size());
  for (const SearchState& search : searches) numbers.push_back(search.r);
  return numbers;
}

// Returns the point x = -A/d that both searches try, for a d that depends on r.
// x and -x - A then share the value of x² + Ax + 1. For A = 0 that x is
// useless, so x = d instead.
Point Candidate(const Fp2& a, const Fp2& d) {
  return Select(a.IsZero(), Point::Affine(d), Point{-a, d});
}

// Returns Z²(x² + Ax + 1).
Fp2 Quadratic(const Fp2& a, const Point& point) {
  return (a * point.z + point.x) * point.x + Square(point.z);
}

// Returns the point with the x-coordinate -x - A.
Point Opposite(const Fp2& a, const Point& point) {
  return {-(a * point.z + point.x), point.z};
}

// Finds an entangled basis, for ℓ = 2.
//
// If neither x nor x² + Ax + 1 is a square, S₁ = (x, y) is on the curve, and so
// is S₂ = (-x - A, wy), where w² = (-x - A)/x. By 2-descent they generate the
// group modulo doubles, and S₁ - S₂, whose x is a square, lies above (0, 0).
FoundBasis FindEntangled(Inverter& inverter, const Fp2& a) {
  const Field& field = a.field();
  std::vector<SearchState> searches = Seekers(a, 1);
  const Mask square = IsSquare(a);
  for (size_t i = 0; i < searches.size(); ++i) {
    searches[i].untried = CandidatesFor(field).by_character[1 - square[i]];
  }
  Search(field, searches, [](const Attempts& tried) {
    const Mask found = ~IsSquare(
        Quadratic(tried.a, Candidate(tried.a, EntangledDenominator(tried.r))));
    for (size_t i = 0; i < tried.searches.size(); ++i) {
      SearchState& search = *tried.searches[i];
      if (search.wanted == 0 || !found[i]) continue;
      search.r = tried.numbers[i];
      search.wanted = 0;
    }
  });

  std::vector<uint64_t> numbers = LastCandidates(searches);
  const Fp r = Numbers(field, numbers);
  const Fp2 w = Complex(Select(a.IsZero(), Fp::Constant(field, 0), r),
                        Fp::Constant(field, 1));
  const Point s1 = Candidate(a, EntangledDenominator(r));
  const Point difference = {Quadratic(a, s1), Square(w - 1) * s1.x * s1.z};

  const Curve curve = Curve::WithCoefficient(a);
  Mask valid = ~r.IsZero();
  auto [p, q, p_minus_q] =
      inverter.Divide(valid, X(ClearCofactor(curve, s1, 2)),
                      X(ClearCofactor(curve, difference, 2)),
                      X(ClearCofactor(curve, Opposite(a, s1), 2)));
  Basis basis = {Point::Affine(std::move(p)), Point::Affine(std::move(q)),
                 Point::Affine(std::move(p_minus_q))};
  valid &= IsTorsionBasis(curve, basis, 2);
  return {std::move(basis), std::move(valid), std::move(numbers)};
}

// Tests candidates for ℓ = 3, and records the points that they give. It uses
// Elligator 2: with d = 1 + ur² and u not a square, either x or -x - A is on
// the curve. Only for A = 0 may both be on the twist.
void TestElligatorCandidates(Inverter& inverter, const Attempts& tried) {
  const Fp2& a = tried.a;
  const Fp2 u = Fp2::Broadcast(a.field(), CandidatesFor(a.field()).non_square);
  const Point x = Candidate(a, u * Square(tried.r) + 1);
  const Mask square = IsSquare(Quadratic(a, x) * x.x * x.z);
  const Mask on_curve = square | ~a.IsZero();

  const Curve curve = Curve::WithCoefficient(a);
  const Point point =
      ClearCofactor(curve, Select(square, x, Opposite(a, x)), 3);
  const Point base = Base(curve, point, 3);
  const Mask full = HasPrimeOrder(curve, base, 3);
  const Mask wrong_order = ~full & ~IsIdentity(base);

  Mask finite(a.field(), true);
  const auto [point_x, base_x] = inverter.Divide(finite, X(point), X(base));
  const SecretVector<Element> points = point_x.Values();
  const SecretVector<Element> bases = base_x.Values();
  for (size_t i = 0; i < tried.searches.size(); ++i) {
    SearchState& search = *tried.searches[i];
    if (search.wanted == 0 || !on_curve[i]) continue;
    if (wrong_order[i]) {
      search.wanted = 0;
    } else if (full[i] &&
               (search.xs.empty() || !IsEqual(bases[i], search.base))) {
      search.xs.push_back(points[i]);
      search.base = bases[i];
      search.r = tried.numbers[i];
      --search.wanted;
    }
  }
}

FoundBasis FindByElligator(Inverter& inverter, const Fp2& a) {
  const Field& field = a.field();
  std::vector<SearchState> searches = Seekers(a, 2);
  Search(field, searches, [&](const Attempts& tried) {
    TestElligatorCandidates(inverter, tried);
  });

  Mask valid(field, false);
  std::vector<Element> ps(field.size()), qs(field.size());
  for (size_t i = 0; i < searches.size(); ++i) {
    if (searches[i].xs.size() < 2) continue;
    valid.Set(i, 1);
    ps[i] = searches[i].xs[0];
    qs[i] = searches[i].xs[1];
  }
  const Fp2 p(field, ps), q(field, qs);
  return {{Point::Affine(p), Point::Affine(q),
           Point::Affine(GreaterOfSumAndDifference(inverter, a, p, q))},
          std::move(valid),
          LastCandidates(searches)};
}

}  // namespace

FoundBasis FindBasisVartime(Inverter& inverter, const Fp2& a, int ell) {
  return ell == 2 ? FindEntangled(inverter, a) : FindByElligator(inverter, a);
}

}  // namespace isosign
