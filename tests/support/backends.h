// The primes and backends that tests run on.

#ifndef ISOSIGN_TESTS_SUPPORT_BACKENDS_H_
#define ISOSIGN_TESTS_SUPPORT_BACKENDS_H_

#include <vector>

#include "core/field/backend.h"
#include "core/field/prime.h"

namespace isosign::testing {

// These primes are small enough to try every case.
inline constexpr Prime kToy9{"toy9", 4, 3, 0};
inline constexpr Prime kToy16{"toy16", 8, 5, 0};
inline constexpr Prime kToy25{"toy25", 13, 7, 0};
inline constexpr Prime kToy31{"toy31", 10, 7, 4};

// These toy primes are of the theta family. On the first, rare accidents are
// common. The second has points of the small odd orders that make Kani's
// squares.
inline constexpr Prime kToyTheta13 = Prime::ForTheta("toy13", 5, 10);
inline constexpr Prime kToyTheta44 =
    Prime::ForTheta("toy44", uint64_t{81} * 25 * 7 * 1048577, 10);

// These three return primes of the SIDH family.
std::vector<const Prime*> ToyPrimes();
std::vector<const Prime*> RealPrimes();
std::vector<const Prime*> AllPrimes();
// These return the real primes of the theta family, and those of both families.
std::vector<const Prime*> ThetaPrimes();
std::vector<const Prime*> RealPrimesOfBothFamilies();

// These two have kernels for all those primes, on any CPU.
const Backend& Portable();
const Backend& Emulated();
// Returns Portable() for the toy primes, and this CPU's fastest for the real
// ones.
const Backend& Fastest(const Prime& prime);

// Returns every backend that this CPU can run for the prime, the emulation
// included.
std::vector<const Backend*> BackendsFor(const Prime& prime);

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SUPPORT_BACKENDS_H_
